import { MIN_EVENTS_FOR_SHARE, MIN_VALUES_FOR_P95 } from "../views/figures.ts";
import { measureRows } from "../views/measure-rows.ts";
import type { RunView } from "../views/run-view.ts";
import { Card, Scroll } from "./parts.tsx";

const NOTE = `Median (count), or times/occasions. A p95 needs ${MIN_VALUES_FOR_P95} values, and a percentage ${MIN_EVENTS_FOR_SHARE} occasions.`;

export function MeasuresCard({ run: { measures, lateness } }: { run: RunView }) {
  const rows = measureRows(measures);
  if (rows.length === 0) return null;
  return (
    <Card title="Measures" note={NOTE}>
      {lateness && <p class="notice">{lateness}</p>}
      <Scroll>
        <table class="measures">
          <thead>
            <tr>
              <th>Measure</th>
              {measures.map(({ channel }) => (
                <th key={channel}>{channel}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(({ key, label, about, cells }) => (
              <tr key={key}>
                <th scope="row">
                  {label} <span class="quiet">{about}</span>
                </th>
                {cells.map((cell, column) => (
                  <td key={column}>
                    {cell?.figure ?? <span class="quiet">–</span>}
                    <small>{cell?.detail}</small>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroll>
    </Card>
  );
}
