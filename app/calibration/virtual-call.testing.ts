import { AUDIO_CHANNEL, VOICE } from "../../rig/conduct/puppet.testing.ts";
import { hear } from "../../rig/hear/hear.ts";
import { voiceLeg } from "../../rig/media/voice-leg.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { wirePair } from "../../simulators/line/wire-pair.ts";
import { errorsOf } from "../../simulators/responder/errors.ts";
import { prepareResponder } from "../../simulators/responder/responder.ts";
import { callResponder } from "./call.ts";

/** Timing needs only to know that a sound held words. */
const recogniser = { name: "any", recognise: async () => "some words were said" };

/** A call to the responder in virtual time. `bend` stands between the responder and its wire. */
export async function virtualCall(plan, { carrier = "stream", sampleRate = 8000, bend = (wire, _clock) => wire } = {}) {
  // The clips come from a synthesiser, because virtual time would run on while a file was read.
  const steps = plan.rounds.map(({ interruption }, index) => ({
    kind: "say",
    text: `${index}`,
    interrupt: interruption && { afterMs: interruption.afterMs },
  }));
  const synthesiser = { name: "clips", synthesise: async (text) => plan.rounds[text].caller };
  const clock = new VirtualClock();
  const [near, far] = wirePair(clock, { sampleRate, carrier });
  const responding = prepareResponder(plan, sampleRate)(bend(far, clock), clock);
  const leg = voiceLeg(near, { clock, capabilities: VOICE });
  const channel = { capabilities: VOICE, open: async () => leg };
  const parts = { channel, recogniser, synthesiser, clock, callId: "call", signal: new AbortController().signal };
  const [record, truths] = await clock.run(Promise.all([callResponder(steps, AUDIO_CHANNEL, parts), responding]));
  const { turns } = await hear(record, recogniser);
  return { record, truths, turns, errors: errorsOf(plan, truths, turns) };
}
