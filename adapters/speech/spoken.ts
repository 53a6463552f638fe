// What the local models and the services have in common.
import { type Clip, joinSamples, lengthMs, silence } from "../../rig/audio/clip.ts";
import { RigError } from "../../rig/model/errors.ts";
import { RATES, type Recogniser } from "../../rig/ports/speech.ts";
import { peakOf } from "./level.ts";
import { speechError } from "./speech-error.ts";
import { withoutLoops } from "./text/loops.ts";

const SENTENCE_GAP_MS = 300;
const MAX_TEXT_CHARS = 10_000;
const SHORTEST_WORD_MS = 80;
const MAX_CLIP_MS = 60_000;
/** A-law's silence is 8, not 0. */
const SILENT_PEAK = 8;

export function refuseUnspeakable(text: string, rate: number): void {
  const refuse = (message: string, hint: string) => {
    throw new RigError({ code: "bad-input", message, hint });
  };
  if (!(rate >= RATES.min && rate <= RATES.max)) {
    refuse(`A voice cannot speak at rate ${rate}.`, `Use a rate from ${RATES.min} to ${RATES.max}.`);
  }
  if (text.length > MAX_TEXT_CHARS) {
    refuse(`A text of ${text.length} characters is too long to speak.`, `Keep it within ${MAX_TEXT_CHARS}.`);
  }
}

export function joinSentences(sentences: Int16Array[], sampleRate: number): Clip {
  const gap = silence(SENTENCE_GAP_MS, sampleRate).samples;
  return { sampleRate, samples: joinSamples(sentences.flatMap((sentence) => [gap, sentence]).slice(1)) };
}

/** Asks only about a clip that could hold a word, and tidies the answer. */
export function guardedRecogniser(name: string, transcribe: Recogniser["recognise"]): Recogniser {
  return {
    name,
    async recognise(clip, priority) {
      const clipMs = lengthMs(clip);
      if (clipMs > MAX_CLIP_MS)
        throw speechError(`A clip of over ${MAX_CLIP_MS / 1000} s cannot be heard in one piece.`);
      if (clipMs < SHORTEST_WORD_MS || peakOf(clip) <= SILENT_PEAK) return "";
      const text = withoutLoops((await transcribe(clip, priority)).replace(/[\s\p{Cc}]+/gu, " ").trim(), clipMs);
      return /[\p{L}\p{N}]/u.test(text) ? text : "";
    },
  };
}
