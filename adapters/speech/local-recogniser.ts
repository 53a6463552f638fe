import type { Clip } from "../../rig/audio/clip.ts";
import type { Recogniser } from "../../rig/ports/speech.ts";
import type { Pool } from "./processes/process-pool.ts";
import { guardedRecogniser } from "./spoken.ts";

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
  return guardedRecogniser(
    name,
    async (clip, priority) => pool.submit({ model: await model(), clip }, priority).result,
  );
}
