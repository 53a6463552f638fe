import { ScriptedCall } from "../../adapters/wire/capture/call.testing.ts";
import { call } from "./results.testing.ts";

/** A SIP call with loss, a hold, a transfer and a hang-up cause. `said` is in each place where an agent's words can be. */
export function phoneCall({ said = "Goodbye", rtcp = true, id = "phone" } = {}) {
  const made = call({ id, on: "sip" });
  const [{ log }] = made.attempts;
  const scripted = new ScriptedCall({ rtcp }).dial().talk(2200, { received: (n) => n % 20 === 5 && "lost" });
  scripted
    .agree({ receiving: false })
    .talk(700, { received: () => "quiet" })
    .agree()
    .talk(5100);
  scripted.sip("received", `SIP/2.0 488 ${said}`, { cseq: "2 INVITE", headers: [`Warning: ${said}`] });
  const { network, pcap } = scripted.hangUp().evidence();
  const result = { accepted: true, detail: "" };
  log.network = network;
  log.ending.cause = { q850: 16, text: said };
  log.events = [
    { type: "change", atMs: 2150, endMs: 2200, change: { kind: "hold", direction: "sendonly" }, result },
    { type: "change", atMs: 2850, endMs: 2900, change: { kind: "resume" }, result },
    { type: "transfer", atMs: 6600.4, endMs: 7600, target: `tel:${said}`, outcome: "busy", status: 486 },
  ];
  return { call: made, pcap };
}
