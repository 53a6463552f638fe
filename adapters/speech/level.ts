import { type Clip, clampSample, cut, FULL_SCALE, samplesIn } from "../../rig/audio/clip.ts";

/** Of speech that the rig makes, and of speech that a recogniser is given. */
export const SPEECH_LEVEL_DB = -22;
const FRAME_MS = 5;
/** Frames this far below the loudest are pauses. */
const ACTIVE_RANGE_DB = 30;
/** The "f" of "four" and the "th" of "three" lie this far below the speech level. */
const SOFT_RANGE_DB = 32;
const MARGIN_MS = 10;
const MAX_GAIN = 100;
const MAX_PEAK = 0.9 * FULL_SCALE;

const powerRatio = (db: number) => 10 ** (db / 10);

function framePowers({ samples, sampleRate }: Clip): number[] {
  const size = samplesIn(FRAME_MS, sampleRate);
  return Array.from({ length: Math.ceil(samples.length / size) }, (_, frame) => {
    const squares = samples.subarray(frame * size, (frame + 1) * size).reduce((sum, sample) => sum + sample ** 2, 0);
    return squares / size / FULL_SCALE ** 2;
  });
}

function activePower(powers: number[]): number {
  const floor = powers.reduce((loudest, power) => Math.max(loudest, power), 0) / powerRatio(ACTIVE_RANGE_DB);
  const active = powers.filter((power) => power > floor);
  return active.reduce((sum, power) => sum + power / active.length, 0);
}

export function peakOf({ samples }: Clip): number {
  return samples.reduce((peak, sample) => Math.max(peak, Math.abs(sample)), 0);
}

/** The factor that brings a clip's RMS, pauses left out, to `levelDb` of full scale, or as near as it can without clipping. */
export function gainTo(levelDb: number, clip: Clip): number {
  const wanted = Math.sqrt(powerRatio(levelDb) / activePower(framePowers(clip)));
  return Math.min(wanted, MAX_PEAK / peakOf(clip), MAX_GAIN);
}

export function trimSilence(clip: Clip): Clip {
  const powers = framePowers(clip);
  const floor = activePower(powers) / powerRatio(SOFT_RANGE_DB);
  const audible = (power: number) => power > floor;
  const first = powers.findIndex(audible);
  if (first < 0) return cut(clip, { startMs: 0, endMs: 0 });
  const end = powers.findLastIndex(audible) + 1;
  return cut(clip, { startMs: first * FRAME_MS - MARGIN_MS, endMs: end * FRAME_MS + MARGIN_MS });
}

/** Synthesised speech with no silence around it, at the level of all the rest. */
export function asSpoken(clip: Clip): Clip {
  const spoken = trimSilence(clip);
  const gain = gainTo(SPEECH_LEVEL_DB, spoken);
  return { ...spoken, samples: spoken.samples.map((sample) => clampSample(sample * gain)) };
}
