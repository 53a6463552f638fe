// The three conditions under which the speech benchmarks listen.
import { decodeMulaw, encodeMulaw, G711_RATE } from "../dist/adapters/wire/codecs/g711.js";
import { clampSample } from "../dist/rig/audio/clip.js";
import { resample } from "../dist/rig/audio/resample.js";
import { seededRandom } from "../dist/rig/model/random.js";

const SNR_DB = 15;

function throughMulaw(clip) {
  return { sampleRate: G711_RATE, samples: decodeMulaw(encodeMulaw(resample(clip, G711_RATE).samples)) };
}

/** White noise, below the RMS of the samples that are not digital silence. */
function withNoise({ sampleRate, samples }) {
  const sounding = samples.filter((sample) => sample !== 0);
  const rms = Math.sqrt(sounding.reduce((sum, sample) => sum + sample ** 2, 0) / sounding.length);
  const peak = Math.sqrt(3) * rms * 10 ** (-SNR_DB / 20);
  const random = seededRandom(samples.length);
  return { sampleRate, samples: samples.map((sample) => clampSample(sample + peak * (2 * random() - 1))) };
}

export const LINES = {
  clean: (clip) => resample(clip, 16_000),
  mulaw: throughMulaw,
  noisy: (clip) => throughMulaw(withNoise(resample(clip, G711_RATE))),
};
