import { useContext, useState } from "preact/hooks";
import { count } from "../../rig/model/wording.ts";
import type { Consistency, ConsistencyCell } from "../views/consistency.ts";
import { CONSISTENCY_NOTE, passKTable } from "../views/consistency-words.ts";
import { CallLink } from "./links.ts";
import { Card, Icon, Scroll, Tag } from "./parts.tsx";

/** Past this many, the steady cells are folded away, and so are the rest of the others. */
const FEW_CELLS = 12;
/** Of one cell. The list of calls has them all. */
const MAX_MARKS = 50;

export function ConsistencyCard({ consistency }: { consistency: Consistency }) {
  const [heading = [], ...rows] = passKTable(consistency);
  const { cells } = consistency;
  const steady = cells.length > FEW_CELLS ? cells.filter(({ state }) => state === "steady") : [];
  const others = cells.slice(0, cells.length - steady.length);
  const more = others.slice(FEW_CELLS);
  return (
    <Card title="Consistency" note={CONSISTENCY_NOTE}>
      <Scroll>
        <table class="ladder">
          <thead>
            <tr>{heading.map((text, column) => (text ? <th key={column}>{text}</th> : <td key={column} />))}</tr>
          </thead>
          <tbody>
            {rows.map(([name, ...figures]) => (
              <tr key={name}>
                <th scope="row">{name}</th>
                {figures.map((text) => (
                  <td key={text}>{text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
      <ul class="rows">
        {others.slice(0, FEW_CELLS).map((cell) => (
          <li key={cell.label}>
            <Attempts {...cell} />
          </li>
        ))}
        <Folded cells={more} summary={`Not every call passed in ${count(more.length, "more cell")}`} />
        <Folded cells={steady} summary={`Every call passed in ${count(steady.length, "cell")}`} />
      </ul>
    </Card>
  );
}

/** Drawn only when it is opened, since it can hold thousands of calls. */
function Folded({ cells, summary }: { cells: ConsistencyCell[]; summary: string }) {
  const [isOpen, setOpen] = useState(false);
  if (cells.length === 0) return null;
  return (
    <li>
      <details onToggle={(event) => setOpen(event.currentTarget.open)}>
        <summary>{summary}</summary>
        {isOpen && cells.map((cell) => <Attempts key={cell.label} {...cell} />)}
      </details>
    </li>
  );
}

function Attempts({ label, state, passed, decided, calls }: ConsistencyCell) {
  const callLink = useContext(CallLink);
  return (
    <p>
      {calls.slice(0, MAX_MARKS).map(({ id, attempts }, index) => (
        <a key={id} href={callLink(id)} title={`Call ${index + 1}: ${attempts.join(", then ") || "never run"}`}>
          {attempts.slice(0, -1).map((verdict) => ["(", <Icon key={verdict} mark={verdict} />, ")"])}
          <Icon mark={attempts.at(-1) ?? "never-run"} />
        </a>
      ))}
      {calls.length > MAX_MARKS && ` and ${calls.length - MAX_MARKS} more:`} {label} <Tag>{state}</Tag>{" "}
      <span class="quiet">
        {passed} of {decided} passed
      </span>
    </p>
  );
}
