import { listenForSip } from "../../../adapters/channels/sip/answer.ts";
import { dialOver } from "../../../adapters/channels/sip/dial.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { type DefectName, sipFaults } from "../defects.ts";
import { memoryNetwork } from "./memory-network.ts";

const HOST = "127.0.0.1";

/** The caller's and the agent's ends of a call over the SIP channel's own signalling and RTP, in memory. */
export async function sipPair(clock: Clock, defects: DefectName[] = [], tap?: Tap): Promise<[Wire, Wire]> {
  const network = memoryNetwork(clock);
  let answer: (wire: Promise<Wire>) => void = () => {};
  const answered = new Promise<Wire>((resolve) => (answer = resolve));
  const options = { host: HOST, port: 0, clock, ...sipFaults(defects, network) };
  const { port } = await listenForSip(options, (call) => answer(call.answer()));
  const target = {
    rung: "sip",
    callId: "call",
    from: "+15550100",
    settings: { uri: `sip:agent@${HOST}:${port}` },
  } as const;
  return Promise.all([dialOver(network, target, { clock, signal: new AbortController().signal, tap }), answered]);
}
