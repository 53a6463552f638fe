import { DEFAULT_AGENT_VOICE, DEFAULT_CALLER_VOICE } from "../../adapters/speech/voices.ts";
import type { Clip } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import type { Synthesiser } from "../../rig/ports/speech.ts";
import { cutHard } from "../../simulators/responder/hard-cut.ts";
import type { Clips } from "../../simulators/responder/plan.ts";

const CALLER = [
  "Sorry, could I ask you about something else for a moment?",
  "Wait, I think that is the wrong address for me.",
];
const RESPONDER = [
  "Thank you for calling, and please tell me how I can help you today.",
  "Your parcel left the warehouse this morning and should arrive on Friday.",
];

/** Speech for a calibration that needs no outside file. */
export async function ownClips(synthesiser: Synthesiser): Promise<Clips> {
  const speak = (sentences: string[], voice: string) =>
    Promise.all(sentences.map((text) => synthesiser.synthesise(text, { voice, rate: 1 }, "live").then(forTelephone)));
  return { caller: await speak(CALLER, DEFAULT_CALLER_VOICE), responder: await speak(RESPONDER, DEFAULT_AGENT_VOICE) };
}

/** An edge cut in a hiss above 4 kHz would not survive a telephone channel. */
function forTelephone(clip: Clip): Clip {
  return cutHard(resample(clip, 8000));
}
