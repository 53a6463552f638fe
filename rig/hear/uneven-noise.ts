import { type Clip, cut } from "../audio/clip.ts";
import { powerToDb, windowPowers } from "../audio/level.ts";
import { AUDIBLE_DB } from "../media/sound-detector.ts";
import type { CallerTurn } from "../model/hearing.ts";
import { quantile } from "../model/statistics.ts";
import { clearOfNoise, noiseIn } from "./noise.ts";

const BLOCK_MS = 100;
/** Even an agent that talks through the caller pauses for this share of the time. */
const QUIET_QUANTILE = 0.1;
/** Steady noise has next to no block with a peak. */
const MAX_PEAKED_SHARE = 0.05;
/** Bounds the work on a long call. */
const MAX_TURNS = 8;

/**
 * Whether the agent's side has a background that would be taken for the edges of its speech: while it is the caller's
 * turn the line is never silent, and peaks stand clear of its noise.
 */
export function hasUnevenNoise(heard: Clip, callerTurns: CallerTurn[]): boolean {
  const spoken = callerTurns.filter(({ interrupt, kind }) => !interrupt && kind !== "keys").slice(0, MAX_TURNS);
  const clips = spoken.map((turn) => cut(heard, turn));
  const blocks = clips.map((clip) => [...windowPowers(clip, BLOCK_MS)]);
  if (powerToDb(quantile(blocks.flat(), QUIET_QUANTILE) ?? 0) <= AUDIBLE_DB) return false;
  const noise = noiseIn(heard, spoken);
  const peaked = clips.flatMap((clip, turn) => {
    const isClear = clearOfNoise(clip, noise);
    return (blocks[turn] ?? []).map((_, block) =>
      Array.from({ length: BLOCK_MS }, (_, ms) => block * BLOCK_MS + ms).some(isClear),
    );
  });
  return peaked.filter(Boolean).length > MAX_PEAKED_SHARE * peaked.length;
}
