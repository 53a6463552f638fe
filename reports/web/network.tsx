import type { NetworkView } from "../views/network-view.ts";
import { Card } from "./parts.tsx";
import { inflate } from "./sound.ts";

const MOS_NOTE = "The MOS is an E-model estimate from loss and delay. Nobody listened.";
/** Long enough for the browser to have begun saving. */
const KEEP_URL_MS = 60_000;

/** `pcapId` names the element that holds the pcap, if it fitted in the page. */
export function Network({ network, pcapId }: { network: NetworkView; pcapId: string }) {
  const { facts, table, oneWay, notes, pcap } = network;
  const [heading, ...rows] = table;
  const packed = document.getElementById(pcapId);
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
      <div class="network-notes quiet">
        <p>{[...notes, heading ? MOS_NOTE : ""].join(" ")}</p>
        {packed ? (
          <p>
            <button type="button" onClick={() => save(packed.textContent ?? "", pcap?.split(/[\\/]/).at(-1))}>
              Download pcap
            </button>{" "}
            Decrypted, for Wireshark: Telephony › VoIP Calls.
          </p>
        ) : (
          <p>
            The pcap is not in this report.
            {pcap && (
              <>
                {" "}
                It was stored at <code>{pcap}</code>
              </>
            )}
          </p>
        )}
      </div>
    </Card>
  );
}

async function save(packed: string, name = "call.pcap"): Promise<void> {
  const href = URL.createObjectURL(new Blob([await inflate(packed)], { type: "application/vnd.tcpdump.pcap" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), KEEP_URL_MS);
}
