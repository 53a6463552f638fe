import sherpa, { type OfflineRecognizer } from "sherpa-onnx-node";
import { FULL_SCALE, samplesIn } from "../../../rig/audio/clip.ts";
import { resample } from "../../../rig/audio/resample.ts";
import { gainTo, SPEECH_LEVEL_DB } from "../level.ts";
import type { RecognitionRequest } from "../local-recogniser.ts";

const SAMPLE_RATE = 16_000;
/** Moonshine throws on a few frames. */
const MIN_INPUT_MS = 250;

let recogniser: OfflineRecognizer | undefined;

/** Blocks, and ends the process on a bad model: for child processes only. */
export function recognise({ model, clip }: RecognitionRequest): string {
  recogniser ??= new sherpa.OfflineRecognizer({ modelConfig: { ...model, numThreads: 1 } });
  const wideband = resample(clip, SAMPLE_RATE);
  const scale = gainTo(SPEECH_LEVEL_DB, wideband) / FULL_SCALE;
  const samples = new Float32Array(Math.max(wideband.samples.length, samplesIn(MIN_INPUT_MS, SAMPLE_RATE)));
  samples.set(Float32Array.from(wideband.samples, (sample) => sample * scale));
  const stream = recogniser.createStream();
  stream.acceptWaveform({ sampleRate: SAMPLE_RATE, samples });
  recogniser.decode(stream);
  return recogniser.getResult(stream).text;
}
