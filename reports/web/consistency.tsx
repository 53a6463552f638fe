import type { Consistency } from "../views/consistency.ts";
import { CONSISTENCY_NOTE, passKTable } from "../views/consistency-words.ts";
import { callFragment } from "../views/phrases.ts";
import { Card, Icon, Tag } from "./parts.tsx";

export function ConsistencyCard({ consistency }: { consistency: Consistency }) {
  const [heading = [], ...rows] = passKTable(consistency);
  return (
    <Card title="Consistency" note={CONSISTENCY_NOTE}>
      <div class="scroll">
        <table>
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
        {consistency.cells.map(({ label, state, passed, decided, calls }) => (
          <li key={label}>
            {label} <Tag tone={state === "flaky" ? "critical" : ""}>{state}</Tag>{" "}
            <span class="quiet">
              {passed} of {decided} passed
            </span>
            <p>
              {calls.map(({ id, attempts }, index) => (
                <a
                  key={id}
                  href={callFragment(id)}
                  title={`Call ${index + 1}: ${attempts.join(", then ") || "never run"}`}
                >
                  {attempts.slice(0, -1).map((verdict) => ["(", <Icon key={verdict} mark={verdict} />, ")"])}
                  <Icon mark={attempts.at(-1) ?? "never-run"} />
                </a>
              ))}
            </p>
          </li>
        ))}
      </ul>
    </Card>
  );
}
