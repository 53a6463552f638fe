import { type Clip, cut } from "../audio/clip.ts";
import { activeLevelDb, powerToDb, windowPowers } from "../audio/level.ts";
import type { Span } from "../model/call.ts";
import { quantile } from "../model/statistics.ts";

const WINDOW_MS = 5;
const WITHIN_DB = 30;
/** How far outside the coarse span an edge is looked for. */
const MARGIN_MS = 150;
const NOISE_SAMPLE_MS = 1000;
/** Five milliseconds of steady noise hardly ever stand this far above its median. */
const CLEAR_OF_NOISE_DB = 5;

/** The first and last 5 ms whose level is within 30 dB of the span's active speech level, and clear of the noise. */
export function edgesOf(track: Clip, coarse: Span): Span {
  const startMs = Math.max(0, Math.floor((coarse.startMs - MARGIN_MS) / WINDOW_MS) * WINDOW_MS);
  const powers = windowPowers(cut(track, { startMs, endMs: coarse.endMs + MARGIN_MS }), WINDOW_MS);
  const thresholdDb = Math.max(
    activeLevelDb(cut(track, coarse)) - WITHIN_DB,
    noiseDb(track, coarse) + CLEAR_OF_NOISE_DB,
  );
  const audible = (power: number) => powerToDb(power) >= thresholdDb;
  const first = powers.findIndex(audible);
  if (first < 0) return coarse;
  return { startMs: startMs + first * WINDOW_MS, endMs: startMs + (powers.findLastIndex(audible) + 1) * WINDOW_MS };
}

/** From the quieter side, since the other may hold the next turn. */
function noiseDb(track: Clip, { startMs, endMs }: Span): number {
  const sides = [
    { startMs: startMs - NOISE_SAMPLE_MS, endMs: startMs },
    { startMs: endMs, endMs: endMs + NOISE_SAMPLE_MS },
  ];
  const medians = sides.flatMap((side) => quantile(windowPowers(cut(track, side), WINDOW_MS), 0.5) ?? []);
  return powerToDb(medians.length > 0 ? Math.min(...medians) : 0);
}
