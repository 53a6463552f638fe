import { count } from "../../rig/model/wording.ts";
import type { Consistency, ConsistencyCell } from "../views/consistency.ts";
import { CONSISTENCY_NOTE, passKTable } from "../views/consistency-words.ts";
import { callFragment } from "../views/phrases.ts";
import { Card, Icon, Tag } from "./parts.tsx";

/** Past this many, the steady cells are folded away. */
const FEW_CELLS = 12;

export function ConsistencyCard({ consistency }: { consistency: Consistency }) {
  const [heading = [], ...rows] = passKTable(consistency);
  const { cells } = consistency;
  const isFolded = ({ state }: ConsistencyCell) => state === "steady" && cells.length > FEW_CELLS;
  const folded = cells.filter(isFolded);
  return (
    <Card title="Consistency" note={CONSISTENCY_NOTE}>
      <div class="scroll">
        <table class="ladder">
          <thead>
            <tr>
              {heading.map((text) => (
                <th key={text}>{text}</th>
              ))}
            </tr>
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
      </div>
      <ul class="rows">
        {cells.map(
          (cell) =>
            !isFolded(cell) && (
              <li key={cell.label}>
                <Attempts {...cell} />
              </li>
            ),
        )}
        {folded.length > 0 && (
          <li>
            <details>
              <summary>Every call passed in {count(folded.length, "cell")}</summary>
              {folded.map((cell) => (
                <Attempts key={cell.label} {...cell} />
              ))}
            </details>
          </li>
        )}
      </ul>
    </Card>
  );
}

function Attempts({ label, state, passed, decided, calls }: ConsistencyCell) {
  return (
    <p>
      {calls.map(({ id, attempts }, index) => (
        <a key={id} href={callFragment(id)} title={`Call ${index + 1}: ${attempts.join(", then ") || "never run"}`}>
          {attempts.slice(0, -1).map((verdict) => ["(", <Icon key={verdict} mark={verdict} />, ")"])}
          <Icon mark={attempts.at(-1) ?? "never-run"} />
        </a>
      ))}{" "}
      {label} <Tag>{state}</Tag>{" "}
      <span class="quiet">
        {passed} of {decided} passed
      </span>
    </p>
  );
}
