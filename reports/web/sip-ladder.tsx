import { distinct } from "../../rig/model/collections.ts";
import type { SipMessage } from "../../rig/model/network.ts";
import type { Signal } from "../views/call-view.ts";
import type { NetworkView } from "../views/network-view.ts";
import { clockTime } from "../views/phrases.ts";
import { Card } from "./parts.tsx";

/** A line for the rig and one for each address that it spoke to, with an arrow for each message. */
export function SipLadder({ network: { sip, media } }: { network: NetworkView }) {
  const peers = distinct(sip.map(({ peer }) => peer));
  const steps: (SipMessage | NetworkView["media"][number])[] = [...sip, ...media].sort((a, b) => a.atMs - b.atMs);
  return (
    <Card title="SIP ladder" note="Seconds from the start of the recording. Choose a message to read it.">
      <div class="sip-ladder" style={{ "--peers": peers.length }}>
        <div class="rung ends">
          <b>Sidetone</b>
          {peers.map((peer) => (
            <b key={peer}>{peer}</b>
          ))}
        </div>
        {steps.map((step, index) =>
          "title" in step ? (
            <Message key={index} message={step} reach={peers.indexOf(step.peer) + 1} />
          ) : (
            <div key={index} class="rung">
              <time>{seconds(step.atMs)}</time>
              <span class="rails">
                <span class="arrow media">{step.text}</span>
              </span>
            </div>
          ),
        )}
      </div>
    </Card>
  );
}

export function Signalling({ signals }: { signals: Signal[] }) {
  if (signals.length === 0) return null;
  return (
    <Card title="Signalling" note="→ sent, ← received">
      <pre class="signals">
        {signals.map(
          ({ atMs, direction, summary }) =>
            `${clockTime(atMs).padStart(7)} ${direction === "sent" ? "→" : "←"} ${summary}\n`,
        )}
      </pre>
    </Card>
  );
}

function Message({ message, reach }: { message: SipMessage; reach: number }) {
  const { atMs, direction, peer, title, text, resent } = message;
  // A challenge is a step of every authenticated call, and no failure.
  const refusal = /^(?!40[17])[4-6]\d\d /.test(title) ? "failed" : "";
  return (
    <details>
      <summary class="rung" aria-label={`${title}, ${direction === "sent" ? "sent to" : "received from"} ${peer}`}>
        <time>{seconds(atMs)}</time>
        <span class="rails">
          <span class={`arrow ${direction} ${refusal}`} style={{ "--reach": reach }}>
            {title} {resent && <i>again</i>}
          </span>
        </span>
      </summary>
      <pre>{text.trimEnd()}</pre>
    </details>
  );
}

function seconds(ms: number): string {
  return (Math.round(ms) / 1000).toFixed(3);
}
