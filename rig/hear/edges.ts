import { type Clip, cut } from "../audio/clip.ts";
import { activeLevelDb, meanPower, powerToDb, windowPowers } from "../audio/level.ts";
import type { Span } from "../model/call.ts";
import { BESIDE_MS, clearOfNoise, noiseIn, slidingPowers, WINDOW_MS } from "./noise.ts";

const WITHIN_DB = 30;
/** How far outside the coarse span an edge is looked for. */
const MARGIN_MS = 150;
/** A ratio of powers. */
const STEP_OVER_NOISE = 2.5;

/** The first and last 5 ms whose level is within 30 dB of the span's active speech level, and clear of the noise. */
export function edgesOf(track: Clip, coarse: Span): Span {
  const fromMs = Math.max(0, Math.floor(coarse.startMs - MARGIN_MS));
  const clip = cut(track, { startMs: fromMs, endMs: coarse.endMs + MARGIN_MS });
  const noise = noiseIn(track, [
    { startMs: coarse.startMs - BESIDE_MS, endMs: coarse.startMs },
    { startMs: coarse.endMs, endMs: coarse.endMs + BESIDE_MS },
  ]);
  const thresholdDb = activeLevelDb(cut(track, coarse)) - WITHIN_DB;
  const isLoud = (power: number) => powerToDb(power) >= thresholdDb;
  const isClear = clearOfNoise(clip, noise);
  const isAudible = (power: number, atMs: number) => isLoud(power) && isClear(atMs);
  const windows = slidingPowers(clip);
  const [firstMs, lastMs] = [windows.findIndex(isAudible), windows.findLastIndex(isAudible)];
  if (firstMs < 0) return coarse;
  // The quiet part of each window is left out, or every reply would seem several milliseconds quicker than it was.
  const steps = windowPowers(clip, 1);
  const noisePower = meanPower(noise.samples);
  const holdsSound = (power: number) => isLoud(power) && power > STEP_OVER_NOISE * noisePower;
  const firstStep = steps.subarray(firstMs, firstMs + WINDOW_MS).findIndex(holdsSound);
  const lastStep = steps.subarray(lastMs, lastMs + WINDOW_MS).findLastIndex(holdsSound);
  return {
    startMs: fromMs + firstMs + Math.max(0, firstStep),
    endMs: fromMs + lastMs + (lastStep < 0 ? WINDOW_MS : lastStep + 1),
  };
}
