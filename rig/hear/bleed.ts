import { type Clip, cut } from "../audio/clip.ts";
import { levelDb, windowPowers } from "../audio/level.ts";
import type { Span } from "../model/call.ts";
import { sum } from "../model/collections.ts";

const STEP_MS = 20;
const MAX_ECHO_MS = 500;
const MIN_WEAKER_DB = 8;
/** Two people who talk at once do not rise and fall together like this. */
const MIN_LIKENESS = 0.85;

/** Whether a sound on one side of a recording is only the other side's, as echo or crosstalk. */
export function isBleed(sound: Span, own: Clip, other: Clip): boolean {
  const shapeOf = (clip: Clip) => Array.from(windowPowers(clip, STEP_MS), Math.sqrt);
  const heard = cut(own, sound);
  const [shape, heardDb] = [shapeOf(heard), levelDb(heard.samples)];
  for (let lagMs = 0; lagMs <= Math.min(MAX_ECHO_MS, sound.startMs); lagMs += STEP_MS) {
    const origin = cut(other, { startMs: sound.startMs - lagMs, endMs: sound.endMs - lagMs });
    if (levelDb(origin.samples) < heardDb + MIN_WEAKER_DB) continue;
    if (correlation(shape, shapeOf(origin)) >= MIN_LIKENESS) return true;
  }
  return false;
}

function correlation(a: number[], b: number[]): number {
  const centred = (values: number[]) => {
    const mean = sum(values, (value) => value) / values.length;
    return values.map((value) => value - mean);
  };
  const dot = (x: number[], y: number[]) => x.reduce((total, value, at) => total + value * (y[at] ?? 0), 0);
  const [x, y] = [centred(a), centred(b)];
  return dot(x, y) / Math.sqrt(dot(x, x) * dot(y, y));
}
