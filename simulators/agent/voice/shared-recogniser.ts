import type { Clip } from "../../../rig/audio/clip.ts";
import type { Recogniser } from "../../../rig/ports/speech.ts";

/** The one recogniser that all calls queue for. */
export interface SharedRecogniser {
  isBusy(): boolean;
  recognise(clip: Clip): Promise<string>;
}

export function shareRecogniser(recogniser: Recogniser): SharedRecogniser {
  let pending = 0;
  return {
    isBusy: () => pending > 0,
    recognise(clip) {
      pending++;
      return recogniser.recognise(clip, "live").finally(() => pending--);
    },
  };
}
