import { copilotLeg } from "../../adapters/channels/copilot/leg.ts";
import { copilotCapabilities } from "../../adapters/channels/copilot/protocol.ts";
import { conduct } from "../../rig/conduct/conduct.ts";
import { after } from "../../rig/ports/clock.ts";
import { assessCall } from "../../rig/runs/assess-call.ts";
import { hearCall } from "../../rig/runs/hear-call.ts";
import { planCalls } from "../../rig/runs/plan.ts";
import { select } from "../../rig/runs/selection.ts";
import { shareRecogniser } from "../agent/voice/shared-recogniser.ts";
import { createCaller } from "../caller/caller.ts";
import { VirtualClock } from "../clock/virtual-clock.ts";
import { Copilot } from "./copilot.ts";

const UNUSED = { name: "none", recognise: () => Promise.reject(new Error("The rig has no words to recognise.")) };

export const reference =
  (defects = [], recogniser = undefined) =>
  ({ clock, send }) => {
    const held = recogniser && {
      name: "held",
      recognise: (...request) => clock.hold(recogniser.recognise(...request)),
    };
    return new Copilot({ clock, send, defects, recogniser: held && shareRecogniser(held) });
  };

/** One whole call in virtual time. `start` is given `{ clock, send, hangUp }`, and gives `{ receive, hear }`. */
export async function overheard(pack, scenario, start, { synthesiser, clock = new VirtualClock(), signal } = {}) {
  const rung = synthesiser ? "audio" : "text";
  const capabilities = copilotCapabilities(rung);
  const summary = { name: rung, rung, protocol: "copilot", address: "memory", local: true };
  const selected = select(pack, { scenarios: [scenario] });
  const inputs = { pack, selected, channels: [{ summary, capabilities }], numbers: [], seed: 1, newCallId: () => "c" };
  const job = JSON.parse(JSON.stringify(planCalls(inputs).jobs[0]));
  const dialled = {};
  dialled.promise = new Promise((resolve) => (dialled.resolve = resolve));
  const open = async () => {
    dialled.resolve();
    const to = {};
    const copilot = start({
      clock,
      send: (message) => after(clock, 0, () => to.onMessage(message)),
      hangUp: () => to.onInput({ type: "ended", how: "hung-up", detail: "The agent hung up." }),
    });
    return copilotLeg({ callId: job.id, rung, settings: { sampleRate: 16_000 } }, clock, {
      send: (message) => (message instanceof Int16Array ? copilot.hear?.(message) : copilot.receive?.(message)),
      listen: (onMessage, onInput) => Object.assign(to, { onMessage, onInput }),
      hangUp: async () => {},
    });
  };
  const conducting = conduct(job, {
    channel: { capabilities, open },
    caller: createCaller(job, "af_heart"),
    synthesiser,
    clock,
    callId: job.id,
    signal: signal ?? new AbortController().signal,
  });
  // Speech is made, or read from the disk, before any timer is set.
  clock.hold(Promise.race([dialled.promise, conducting]));
  const record = { origin: "simulated", job, attempt: 1, startedAt: "", ...(await clock.run(conducting)) };
  const facts = { worldReached: false, wholeTurns: [] };
  return { record, ...(await assessCall(record, await hearCall(record, pack, UNUSED), pack, facts, UNUSED)) };
}
