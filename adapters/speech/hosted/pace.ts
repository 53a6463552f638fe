import { type Clip, clampSample, samplesIn } from "../../../rig/audio/clip.ts";

const HOP_MS = 15;
/** Half the period of a low voice. */
const REACH_MS = 8;
/** Every fourth sample is enough to line up two periods. */
const STRIDE = 4;

/** The same speech, `rate` times as fast and at its own pitch, by waveform-similarity overlap-add. */
export function atPace(clip: Clip, rate: number): Clip {
  if (Math.abs(rate - 1) < 0.01) return clip;
  const { samples, sampleRate } = clip;
  const [hop, reach] = [samplesIn(HOP_MS, sampleRate), samplesIn(REACH_MS, sampleRate)];
  const paced = new Int16Array(Math.round(samples.length / rate));
  const likeness = (a: number, b: number) => {
    let sum = 0;
    for (let at = 0; at < hop; at += STRIDE) sum -= Math.abs((samples[a + at] ?? 0) - (samples[b + at] ?? 0));
    return sum;
  };
  // Where the piece before would have gone on.
  let onward = 0;
  for (let start = 0; start < paced.length; start += hop) {
    const due = Math.round(start * rate);
    let [from, best] = [due, likeness(due, onward)];
    for (let candidate = Math.max(0, due - reach); candidate <= due + reach; candidate++) {
      const score = likeness(candidate, onward);
      if (score > best) [from, best] = [candidate, score];
    }
    for (let at = 0; at < hop; at++) {
      const share = at / hop;
      paced[start + at] = clampSample((1 - share) * (samples[onward + at] ?? 0) + share * (samples[from + at] ?? 0));
    }
    onward = from + hop;
  }
  return { sampleRate, samples: paced };
}
