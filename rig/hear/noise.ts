import { type Clip, clampSample, cut, joinSamples } from "../audio/clip.ts";
import { powerToDb, windowPowers } from "../audio/level.ts";
import type { Span } from "../model/call.ts";
import { quantile, quantileOfSorted } from "../model/statistics.ts";
import { whitenerFor } from "./whiten.ts";

export const WINDOW_MS = 5;
/** How much audio beside a sound is taken to tell its noise. */
export const BESIDE_MS = 1500;
const BLOCK_MS = 100;
/** Blocks this far above the quiet ones hold more than noise. */
const BLOCK_RANGE_DB = 4;
const QUIET_QUANTILE = 0.15;
/** Five milliseconds of hiss hardly ever stand this far above their median. */
const MIN_CLEARANCE_DB = 4;
/** Uneven noise needs more: this many times the height of its 90th percentile above its median. */
const CLEARANCE_SPREADS = 3.3;
const VOICE_FROM_HZ = 150;
const VOICE_TO_HZ = 1500;

/** The quiet parts of these stretches, joined. The rest of them may be speech. */
export function noiseIn(track: Clip, stretches: Span[]): Clip {
  const blocks = stretches
    .map((stretch) => cut(track, stretch))
    .flatMap((side) =>
      Array.from(windowPowers(side, BLOCK_MS), (power, index) => ({
        db: powerToDb(power),
        ...cut(side, { startMs: index * BLOCK_MS, endMs: (index + 1) * BLOCK_MS }),
      })),
    );
  const quietDb =
    quantile(
      blocks.map(({ db }) => db),
      QUIET_QUANTILE,
    ) ?? 0;
  const quiet = blocks.filter(({ db }) => db <= quietDb + BLOCK_RANGE_DB);
  return { sampleRate: track.sampleRate, samples: joinSamples(quiet.map(({ samples }) => samples)) };
}

/** The power of the 5 ms that start at each millisecond of the clip. */
export function slidingPowers(clip: Clip): Float64Array {
  const steps = windowPowers(clip, 1);
  const powers = steps.subarray(0, Math.max(0, steps.length - WINDOW_MS + 1));
  for (let atMs = 0; atMs < powers.length; atMs++) {
    let sum = 0;
    for (let step = 0; step < WINDOW_MS; step++) sum += steps[atMs + step] ?? 0;
    powers[atMs] = sum / WINDOW_MS;
  }
  return powers;
}

/**
 * Tells whether the 5 ms from a millisecond of the clip stand clear of the noise: as they are, with the noise made
 * white, or in the band where voices are strongest.
 */
export function clearOfNoise(clip: Clip, noise: Clip): (atMs: number) => boolean {
  // Each view is made only once it is needed, and on a quiet line the first settles everything.
  const views = [() => (same: Clip) => same, () => whitenerFor(noise), () => voiceBand].map((newView) => {
    let seen: { powers: Float64Array; thresholdDb: number } | undefined;
    return (atMs: number) => {
      if (!seen) {
        const view = newView();
        seen = { powers: slidingPowers(view(clip)), thresholdDb: clearFromDb(view(noise)) };
      }
      return powerToDb(seen.powers[atMs] ?? 0) >= seen.thresholdDb;
    };
  });
  return (atMs) => views.some((isClear) => isClear(atMs));
}

function clearFromDb(noise: Clip): number {
  const powers = slidingPowers(noise).sort();
  const dbAt = (fraction: number) => powerToDb(quantileOfSorted(powers, fraction) ?? 0);
  const medianDb = dbAt(0.5);
  return medianDb + Math.max(MIN_CLEARANCE_DB, CLEARANCE_SPREADS * (dbAt(0.9) - medianDb));
}

/** Two first-order high-passes and a low-pass. Steeper ones would ring past an edge. */
function voiceBand({ sampleRate, samples }: Clip): Clip {
  const shareAt = (hz: number) => 1 - Math.exp((-2 * Math.PI * hz) / sampleRate);
  const [rumbleShare, voiceShare] = [shareAt(VOICE_FROM_HZ), shareAt(VOICE_TO_HZ)];
  const filtered = new Int16Array(samples.length);
  let [rumble, moreRumble, voice] = [0, 0, 0];
  for (let at = 0; at < samples.length; at++) {
    const sample = samples[at] ?? 0;
    rumble += rumbleShare * (sample - rumble);
    moreRumble += rumbleShare * (sample - rumble - moreRumble);
    voice += voiceShare * (sample - rumble - moreRumble - voice);
    filtered[at] = clampSample(voice);
  }
  return { sampleRate, samples: filtered };
}
