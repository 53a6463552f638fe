import { type Clip, FULL_SCALE, samplesIn } from "../../rig/audio/clip.ts";
import { atActiveLevel, CALLER_LEVEL_DB, levelDb } from "../../rig/audio/level.ts";

const EDGE_MS = 5;
/** An edge this loud is the same edge by any threshold, so the truth does not depend on one. */
const EDGE_DB = CALLER_LEVEL_DB - 10;
const EDGE_SAMPLE = FULL_SCALE * 10 ** (EDGE_DB / 20);
/** A stop in the first moments of a word would leave a click, which is not speech. */
const MIN_SPEECH_MS = 50;

/** The clip at the caller's level, with its soft start and end cut away. */
export function cutHard(clip: Clip): Clip {
  const { sampleRate, samples } = atActiveLevel(clip, CALLER_LEVEL_DB);
  const edge = samplesIn(EDGE_MS, sampleRate);
  const start = samples.findIndex((sample, at) => isHard(sample, samples.subarray(at, at + edge)));
  const last = samples.findLastIndex((_, at) => endsHard({ sampleRate, samples }, at + 1));
  return { sampleRate, samples: samples.slice(Math.max(0, start), last + 1) };
}

/** The first length, from `atLeast` samples up, at which a hard-cut clip can stop with another hard edge. */
export function nextHardEnd(clip: Clip, atLeast: number): number {
  const before = samplesIn(MIN_SPEECH_MS, clip.sampleRate);
  let length = atLeast;
  while (length < clip.samples.length && !(endsHard(clip, length) && endsHard(clip, length - before))) length++;
  return Math.min(length, clip.samples.length);
}

function endsHard({ samples, sampleRate }: Clip, length: number): boolean {
  const start = Math.max(0, length - samplesIn(EDGE_MS, sampleRate));
  return isHard(samples[length - 1] ?? 0, samples.subarray(start, length));
}

function isHard(outermost: number, edge: Int16Array): boolean {
  return Math.abs(outermost) >= EDGE_SAMPLE && levelDb(edge) >= EDGE_DB;
}
