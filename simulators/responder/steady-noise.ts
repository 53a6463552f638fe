import { clampSample, FULL_SCALE } from "../../rig/audio/clip.ts";
import { CALLER_LEVEL_DB } from "../../rig/audio/level.ts";
import type { Random } from "../../rig/model/random.ts";

export interface SteadyNoise {
  /** Against the active level of the responder's speech. */
  snrDb: number;
  colour: "white" | "pink" | "brown";
}

/** A prime number of seconds, so that the loop does not keep step with the turns. */
const LOOP_S = 13;
/** Low-passed noises two octaves apart, each of equal power, add up to a slope of 3 dB an octave. One gives 6. */
const CORNERS_HZ = { white: [Number.POSITIVE_INFINITY], pink: [50, 200, 800, 3200], brown: [100] };

/** A loop of Gaussian noise. */
export function steadyNoise({ snrDb, colour }: SteadyNoise, sampleRate: number, random: Random): Int16Array {
  const corners = CORNERS_HZ[colour];
  const sum = new Float32Array(LOOP_S * sampleRate);
  for (const cornerHz of corners) {
    const kept = Math.exp((-2 * Math.PI * cornerHz) / sampleRate);
    const added = Math.sqrt(1 - kept ** 2);
    let value = 0;
    for (let at = 0; at < sum.length; at++) {
      value = kept * value + added * Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
      sum[at] = (sum[at] ?? 0) + value;
    }
  }
  const gain = (FULL_SCALE * 10 ** ((CALLER_LEVEL_DB - snrDb) / 20)) / Math.sqrt(corners.length);
  return Int16Array.from(sum, (value) => clampSample(gain * value));
}
