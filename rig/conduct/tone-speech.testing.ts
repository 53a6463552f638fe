import { joinSamples, samplesIn, silence } from "../audio/clip.ts";

export const WORD_MS = 200;
const GAP_MS = 60;
const BASE_HZ = 300;
const STEP_HZ = 20;

/** A language in which every word is one pitch. Words travel only as audio, and need no model to hear. */
export function toneSpeech() {
  const words = [];
  const say = (text, sampleRate) => {
    const parts = text.split(/\s+/).flatMap((word) => {
      if (!words.includes(word)) words.push(word);
      return [tone(BASE_HZ + STEP_HZ * words.indexOf(word), WORD_MS, sampleRate), silence(GAP_MS, sampleRate).samples];
    });
    return { sampleRate, samples: joinSamples(parts.slice(0, -1)) };
  };
  const recognise = async ({ samples, sampleRate }) =>
    bursts(samples, sampleRate)
      .map((burst) => (crossings(burst) / 2 / (burst.length / sampleRate) - BASE_HZ) / STEP_HZ)
      .flatMap((index) => (Math.abs(index - Math.round(index)) < 0.3 ? (words[Math.round(index)] ?? []) : []))
      .join(" ");
  return {
    say,
    synthesiser: { name: "tones", synthesise: async (text) => say(text, 8000) },
    recogniser: { name: "tones", recognise },
  };
}

export function tone(hz, lengthMs, sampleRate, peak = 6000) {
  return Int16Array.from({ length: samplesIn(lengthMs, sampleRate) }, (_, index) =>
    Math.round(peak * Math.cos((2 * Math.PI * hz * index) / sampleRate)),
  );
}

/** Whole words only: a clipped one is not heard. */
function bursts(samples, sampleRate) {
  const found = [];
  let start = -1;
  let last = -1;
  for (let index = 0; index <= samples.length + sampleRate / 50; index++) {
    if (Math.abs(samples[index] ?? 0) > 500) {
      if (start < 0) start = index;
      last = index;
    } else if (start >= 0 && index - last > sampleRate / 100) {
      const ratio = (last - start) / samplesIn(WORD_MS, sampleRate);
      if (ratio > 0.85 && ratio < 1.2) found.push(samples.subarray(start, last + 1));
      start = -1;
    }
  }
  return found;
}

function crossings(samples) {
  return samples.reduce(
    (total, sample, index) => total + Number(index > 0 && sample >= 0 !== samples[index - 1] >= 0),
    0,
  );
}
