import { amplify, type Clip, lengthMs, silence } from "../../../rig/audio/clip.ts";
import { resample } from "../../../rig/audio/resample.ts";
import type { Priority, Recogniser } from "../../../rig/ports/speech.ts";
import { gainTo, SPEECH_LEVEL_DB } from "../level.ts";
import { guardedRecogniser } from "../spoken.ts";
import { withoutInventions } from "./inventions.ts";
import { HEARING_RATE } from "./provider.ts";
import type { Service } from "./service.ts";

export interface HostedRecogniser extends Recogniser {
  /** Tries the address, the key, the model and the language. */
  probe(priority: Priority): Promise<unknown>;
}

export function hostedRecogniser(service: Service): HostedRecogniser {
  const transcribe = async (clip: Clip, priority: Priority) => {
    const text = await service.ask((request) => service.parts.provider.recognise(clip, request), priority);
    service.count({ audioMs: Math.round(lengthMs(clip)) });
    return text;
  };
  const recogniser = guardedRecogniser(service.name, async (heard, priority) => {
    // A take at another speed has a sample rate that no service accepts.
    const clip = resample(heard, HEARING_RATE);
    const gainDb = 20 * Math.log10(gainTo(SPEECH_LEVEL_DB, clip));
    return withoutInventions(await transcribe(amplify(clip, gainDb), priority), clip);
  });
  return { ...recogniser, probe: (priority) => transcribe(silence(1200, HEARING_RATE), priority) };
}
