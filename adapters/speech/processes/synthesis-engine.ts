import sherpa, { type OfflineTts } from "sherpa-onnx-node";
import { type Clip, clampSample, FULL_SCALE } from "../../../rig/audio/clip.ts";
import { asSpoken } from "../level.ts";
import type { SynthesisRequest } from "../local-synthesiser.ts";
import { phonemesOf } from "../text/phonemes.ts";
import { VOICES } from "../voices.ts";

/** The model's output can pass full scale. */
const HEADROOM = 0.5;
/** The model has a style for each length up to 510, and sherpa-onnx ends the process beyond it. */
const MAX_PHONEMES = 500;

let synthesiser: OfflineTts | undefined;

/** Blocks, and ends the process on a bad model: for child processes only. */
export function synthesise({ model, sentence, voice, rate }: SynthesisRequest): Clip {
  synthesiser ??= new sherpa.OfflineTts({ model: { ...model, numThreads: 1 } });
  const codepoints = Array.from(phonemesOf(sentence), (symbol) => symbol.codePointAt(0));
  if (codepoints.length > MAX_PHONEMES) throw new Error(`a sentence has more than ${MAX_PHONEMES} phonemes.`);
  const { sampleRate, samples } = synthesiser.generate({
    text: sentence,
    generationConfig: { sid: VOICES.indexOf(voice), speed: rate, silenceScale: 1, phonemeCodepoints: [codepoints] },
  });
  const spoken = asSpoken({
    sampleRate,
    samples: Int16Array.from(samples, (sample) => clampSample(sample * HEADROOM * FULL_SCALE)),
  });
  if (spoken.samples.length === 0) throw new Error("the model made no sound.");
  return spoken;
}
