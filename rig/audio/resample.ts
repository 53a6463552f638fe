import loadSpeex from "@echogarden/speex-resampler-wasm/simd";
import type { Clip } from "./clip.ts";

const QUALITY = 5;
const speex = await loadSpeex();

/** The same sound at another rate. The filter's delay is taken out, so nothing moves in time. */
export function resample(clip: Clip, sampleRate: number): Clip {
  if (clip.sampleRate === sampleRate) return clip;
  const outputLength = Math.round((clip.samples.length * sampleRate) / clip.sampleRate);
  const state = speex._speex_resampler_init(1, clip.sampleRate, sampleRate, QUALITY, 0);
  speex._speex_resampler_skip_zeros(state);
  // Trailing zeros push the last samples through the filter.
  const inputLength = clip.samples.length + speex._speex_resampler_get_input_latency(state) + 2;
  const lengths = speex._malloc(8 + 2 * (inputLength + outputLength));
  const input = lengths + 8;
  const output = input + 2 * inputLength;
  speex.HEAPU32.set([inputLength, outputLength], lengths / 4);
  speex.HEAP16.fill(0, input / 2, output / 2 + outputLength).set(clip.samples, input / 2);
  speex._speex_resampler_process_int(state, 0, input, lengths, output, lengths + 4);
  const samples = speex.HEAP16.slice(output / 2, output / 2 + outputLength);
  speex._free(lengths);
  speex._speex_resampler_destroy(state);
  return { sampleRate, samples };
}
