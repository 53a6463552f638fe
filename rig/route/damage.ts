import type { Clip } from "../audio/clip.ts";
import { activeLevelDb, powerToDb, windowPowers } from "../audio/level.ts";
import type { Passage } from "../model/route.ts";
import { quantile } from "../model/statistics.ts";
import { stoi } from "./stoi.ts";

const FRAME_MS = 10;
/** A frame this far below the speech's level may be lost under a line's own hiss, and is not counted. */
const SPEECH_WITHIN_DB = 15;
/** A frame this much quieter than the rest is missing. A telephone band takes less from any vowel. */
const MISSING_DB = 15;

export type Damage = Pick<Passage, "gainDb" | "clippedMs" | "missingShare" | "intelligibility">;

/** What a route did to speech. Undefined when there is too little of it to tell. */
export function damageTo(known: Clip, arrived: Int16Array): Damage | undefined {
  const intelligibility = stoi(known.samples, arrived);
  const floorDb = activeLevelDb(known) - SPEECH_WITHIN_DB;
  const heard = windowPowers({ ...known, samples: arrived }, FRAME_MS);
  const frames = [...windowPowers(known, FRAME_MS)].flatMap((power, index) =>
    powerToDb(power) > floorDb
      ? [{ atMs: index * FRAME_MS, gainDb: powerToDb(heard[index] ?? 0) - powerToDb(power) }]
      : [],
  );
  const gains = (of: typeof frames) => of.map(({ gainDb }) => gainDb);
  // High enough to hold when most of the speech is missing.
  const presentDb = (quantile(gains(frames), 0.8) ?? 0) - MISSING_DB;
  const present = frames.filter(({ gainDb }) => gainDb > presentDb);
  const [first, firstPresent, gainDb] = [frames[0], present[0], quantile(gains(present), 0.5)];
  if (!first || !firstPresent || gainDb === undefined || intelligibility === undefined) return undefined;
  return {
    gainDb,
    clippedMs: firstPresent.atMs - first.atMs,
    missingShare: 1 - present.length / (frames.length - frames.indexOf(firstPresent)),
    intelligibility: Math.max(0, intelligibility),
  };
}
