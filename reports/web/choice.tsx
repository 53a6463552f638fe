import type { ChoiceView } from "../views/choice.ts";
import { Card } from "./parts.tsx";

export function ChoiceCard({ choice: { extent, chosen, leftOut, notes } }: { choice: ChoiceView }) {
  return (
    <Card title="Quick check" note={`${extent}. Only a full check covers the whole pack.`}>
      <ul class="rows">
        {chosen.map(({ scenario, why }) => (
          <li key={scenario}>
            {scenario} <span class="quiet">{why}</span>
          </li>
        ))}
        {leftOut.length > 0 && (
          <li>
            Left out <span class="quiet">{leftOut.join(", ")}</span>
          </li>
        )}
        {notes.map((note) => (
          <li key={note}>{note}</li>
        ))}
      </ul>
    </Card>
  );
}
