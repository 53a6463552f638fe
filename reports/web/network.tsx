import type { NetworkView } from "../views/network-view.ts";
import { Card } from "./parts.tsx";

const MOS_NOTE = "The MOS is an E-model estimate from loss and delay. Nobody listened.";

export function Network({ network: { facts, table, oneWay, notes } }: { network: NetworkView }) {
  const [heading, ...rows] = table;
  return (
    <Card title="Network">
      {oneWay.map(({ sentence }) => (
        <p key={sentence} class="notice">
          <b>One-way audio.</b> {sentence}
        </p>
      ))}
      <dl class="facts">
        {facts.map(({ label, value }) => (
          <div key={label}>
            <dt>{label}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {heading && (
        <table class="ways">
          <thead>
            <tr>
              {heading.map((cell) => (
                <th key={cell}>{cell}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map(([label, from, to]) => (
              <tr key={label}>
                <th scope="row">{label}</th>
                <td>{from}</td>
                <td>{to}</td>
              </tr>
            ))}
          </tbody>
        </table>
      )}
      <p class="network-notes quiet">{[...notes, heading ? MOS_NOTE : ""].join(" ").trim() || undefined}</p>
    </Card>
  );
}
