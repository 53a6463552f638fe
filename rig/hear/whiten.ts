import { type Clip, clampSample } from "../audio/clip.ts";

const ORDER = 8;
/** Keeps the filter from making much of a band in which the noise has nothing at all. */
const ADDED_WHITE_SHARE = 1e-3;

/**
 * A filter that turns this noise white, by taking away what its last few samples predict (Levinson-Durbin).
 * Rumble and hum swing widely from one 5 ms to the next. Whitened, any steady noise is as even as hiss.
 */
export function whitenerFor(noise: Clip): (clip: Clip) => Clip {
  const correlations = Array.from({ length: ORDER + 1 }, (_, lag) => correlation(noise.samples, lag));
  let taps = [1];
  let error = (correlations[0] ?? 0) * (1 + ADDED_WHITE_SHARE);
  for (let order = 1; order <= ORDER && error > 0; order++) {
    const reflection = -taps.reduce((sum, tap, lag) => sum + tap * (correlations[order - lag] ?? 0), 0) / error;
    taps = [...taps, 0].map((tap, lag, all) => tap + reflection * (all[order - lag] ?? 0));
    error *= 1 - reflection ** 2;
  }
  return ({ sampleRate, samples }) => {
    const white = new Int16Array(samples.length);
    for (let at = ORDER; at < samples.length; at++) {
      let sum = 0;
      for (let lag = 0; lag < taps.length; lag++) sum += (taps[lag] ?? 0) * (samples[at - lag] ?? 0);
      white[at] = clampSample(sum);
    }
    return { sampleRate, samples: white };
  };
}

function correlation(samples: Int16Array, lag: number): number {
  let sum = 0;
  for (let at = lag; at < samples.length; at++) sum += (samples[at] ?? 0) * (samples[at - lag] ?? 0);
  return sum;
}
