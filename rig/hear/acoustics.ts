import { PitchDetector } from "pitchy";
import { type Clip, cut, lengthMs, samplesIn } from "../audio/clip.ts";
import { activeLevelDb, levelDb, powerToDb, windowPowers } from "../audio/level.ts";
import { resample } from "../audio/resample.ts";
import type { Span } from "../model/call.ts";
import type { Acoustics } from "../model/hearing.ts";
import { quantile } from "../model/statistics.ts";

const WINDOW_MS = 20;
/** A window this far below the active level is a pause. */
const PAUSE_DB = 20;

/** How the turn at this span of the track sounded. */
export function acousticsOf(track: Clip, span: Span): Acoustics {
  const turn = cut(track, span);
  const activeDb = activeLevelDb(turn);
  const speechAtMs = [...windowPowers(turn, WINDOW_MS)].flatMap((power, index) =>
    powerToDb(power) > activeDb - PAUSE_DB ? index * WINDOW_MS : [],
  );
  const speechSamples = samplesIn(speechAtMs.length * WINDOW_MS, turn.sampleRate);
  return {
    levelDb: activeDb,
    clippedShare: Math.min(1, clippedSamples(turn.samples) / Math.max(1, speechSamples)),
    pitchHz: medianPitchHz(turn, speechAtMs),
    cutStart: isCut(turn, 0, activeDb),
    cutEnd: isCut(turn, lengthMs(turn) - EDGE_MS, activeDb),
  };
}

/** Opus overshoots a flat top, so the ceiling is set just below the highest samples. */
const CEILING_QUANTILE = 0.998;
const BAND = 0.2;

/**
 * Speech has fewer samples at each step up in size. Clipping piles them up at a ceiling, and the pile outlasts a
 * change of gain or a codec that roughens the flat tops.
 */
function clippedSamples(samples: Int16Array): number {
  const sizes = new Uint32Array(32_769);
  for (const sample of samples) sizes[Math.abs(sample)] = (sizes[Math.abs(sample)] ?? 0) + 1;
  let below = 0;
  const ceiling = sizes.findIndex((count) => {
    below += count;
    return below >= samples.length * CEILING_QUANTILE;
  });
  const from = (share: number) => sizes.subarray(Math.ceil(ceiling * share)).reduce((sum, count) => sum + count, 0);
  const top = from(1 - BAND);
  const next = from(1 - 2 * BAND) - top;
  return ceiling === 0 ? 0 : Math.max(0, top - next);
}

const PITCH_RATE = 8000;
const PITCH_FRAME = 512;
const MAX_PITCH_FRAMES = 80;
const MIN_VOICED_FRAMES = 8;
const MIN_CLARITY = 0.8;
const PITCH_RANGE_HZ = { min: 35, max: 900 };
const detector = PitchDetector.forFloat32Array(PITCH_FRAME);

/** By McLeod's method, on a bounded number of frames, since this runs on the main thread. */
function medianPitchHz(turn: Clip, speechAtMs: number[]): number | undefined {
  const { samples } = resample(turn, PITCH_RATE);
  const step = Math.ceil(speechAtMs.length / MAX_PITCH_FRAMES);
  const pitches = speechAtMs.flatMap((atMs, index) => {
    const frame = samples.subarray(samplesIn(atMs, PITCH_RATE)).subarray(0, PITCH_FRAME);
    if (index % step !== 0 || frame.length < PITCH_FRAME) return [];
    const [hz, clarity] = detector.findPitch(frame, PITCH_RATE);
    return clarity >= MIN_CLARITY && hz >= PITCH_RANGE_HZ.min && hz <= PITCH_RANGE_HZ.max ? hz : [];
  });
  return pitches.length < MIN_VOICED_FRAMES ? undefined : quantile(pitches, 0.5);
}

const EDGE_MS = 10;
const CUT_WITHIN_DB = 8;

function isCut(turn: Clip, startMs: number, activeDb: number): boolean {
  return levelDb(cut(turn, { startMs, endMs: startMs + EDGE_MS }).samples) > activeDb - CUT_WITHIN_DB;
}
