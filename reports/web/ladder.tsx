import { useContext } from "preact/hooks";
import type { Ladder } from "../views/ladder.ts";
import { CallLink } from "./links.ts";
import { Icon } from "./parts.tsx";

export type CellHref = (place: { scenario: string; channel: string }) => string;

/** With no `cellHref`, a cell opens its worst call. */
export function LadderTable({ ladder: { channels, rows }, cellHref }: { ladder: Ladder; cellHref?: CellHref }) {
  const callLink = useContext(CallLink);
  return (
    <div class="scroll">
      <table class="ladder">
        <thead>
          <tr>
            <th>Scenario</th>
            {channels.map(({ name, rung }) => (
              <th key={name}>
                {name}
                {name !== rung && <small> {rung}</small>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ scenario, cells }) => (
            <tr key={scenario}>
              <th scope="row">{scenario}</th>
              {channels.map(({ name: channel }, column) => {
                const cell = cells[column];
                return (
                  <td key={channel}>
                    {cell ? (
                      <a
                        class={`cell ${cell.status}`}
                        href={cellHref?.({ scenario, channel }) ?? callLink(cell.callId)}
                        aria-label={`${scenario} on ${channel}: ${cell.status}, ${cell.passed}/${cell.requested} passed`}
                      >
                        <Icon mark={cell.status} />
                        {cell.requested > 1 && `${cell.passed}/${cell.requested}`}
                      </a>
                    ) : (
                      <small class="quiet">left out</small>
                    )}
                  </td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
