import { type Clip, lengthMs } from "../../rig/audio/clip.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import { peakOf } from "./level.ts";
import type { Pool } from "./processes/process-pool.ts";
import { speechError } from "./speech-error.ts";
import { withoutLoops } from "./text/loops.ts";

const SHORTEST_WORD_MS = 80;
const MAX_CLIP_MS = 60_000;
/** A-law's silence is 8, not 0. */
const SILENT_PEAK = 8;

export interface RecognitionRequest {
  /** sherpa-onnx's model configuration. */
  model: object;
  clip: Clip;
}

export interface RecogniserParts {
  name: string;
  model(): Promise<object>;
  pool: Pool<RecognitionRequest, string>;
}

export function localRecogniser({ name, model, pool }: RecogniserParts): Recogniser {
  return {
    name,
    async recognise(clip, priority) {
      const clipMs = lengthMs(clip);
      if (clipMs > MAX_CLIP_MS)
        throw speechError(`A clip of over ${MAX_CLIP_MS / 1000} s cannot be heard in one piece.`);
      if (clipMs < SHORTEST_WORD_MS || peakOf(clip) <= SILENT_PEAK) return "";
      const { result } = pool.submit({ model: await model(), clip }, priority);
      const text = withoutLoops((await result).replace(/[\s\p{Cc}]+/gu, " ").trim(), clipMs);
      return /[\p{L}\p{N}]/u.test(text) ? text : "";
    },
  };
}
