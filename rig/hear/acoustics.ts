import { PitchDetector } from "pitchy";
import { type Clip, cut, FULL_SCALE, samplesIn } from "../audio/clip.ts";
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
    cutStart: startsCut(track, span, activeDb),
    cutEnd: endsCut(track, span, activeDb),
  };
}

/** Opus overshoots a flat top, so the ceiling is set just below the highest samples. */
const CEILING_QUANTILE = 0.998;
/** Widths, as shares of the ceiling. A narrow band finds a sharp pile, and a wide one a pile that a codec has spread. */
const BANDS = [0.01, 0.05, 0.1, 0.2];
/** A smaller share of the samples can pile up by chance. */
const MIN_PILE = 0.004;

/**
 * Speech has fewer samples at each step up in size. Clipping piles them up at a ceiling, and the pile outlasts a
 * change of gain or a codec that roughens the flat tops.
 */
function clippedSamples(samples: Int16Array): number {
  const upTo = countsUpToSize(samples);
  const ceiling = upTo.findIndex((count) => count >= samples.length * CEILING_QUANTILE);
  const from = (share: number) => samples.length - (upTo[Math.min(FULL_SCALE, Math.ceil(ceiling * share) - 1)] ?? 0);
  const piles = BANDS.map((band) => {
    const top = from(1 - band) - from(1 + band);
    return top - (from(1 - 2 * band) - from(1 - band));
  });
  const pile = Math.max(...piles);
  return ceiling > 0 && pile > samples.length * MIN_PILE ? pile : 0;
}

function countsUpToSize(samples: Int16Array): Uint32Array {
  const counts = new Uint32Array(FULL_SCALE + 1);
  for (let at = 0; at < samples.length; at++) {
    const size = Math.abs(samples[at] ?? 0);
    counts[size] = (counts[size] ?? 0) + 1;
  }
  for (let size = 1; size < counts.length; size++) counts[size] = (counts[size] ?? 0) + (counts[size - 1] ?? 0);
  return counts;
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

/** Below the active level: where a sound begins, and how near its first and last moments must come to count as cut. */
const EDGE_DB = { onset: 40, start: 10, end: 7 };
const ATTACK_MS = 2;
const DECAY_MS = 20;

/** Even a vowel with a hard attack takes a few milliseconds to swell. Opus smears a cut as much, and so hides it. */
function startsCut(track: Clip, { startMs }: Span, activeDb: number): boolean {
  const { samples, sampleRate } = cut(track, { startMs: startMs - WINDOW_MS, endMs: startMs + WINDOW_MS });
  const floor = FULL_SCALE * 10 ** ((activeDb - EDGE_DB.onset) / 20);
  const onset = samples.findIndex((sample) => Math.abs(sample) > floor);
  const attack = samples.subarray(onset, onset + samplesIn(ATTACK_MS, sampleRate));
  return onset >= 0 && levelDb(attack) > activeDb - EDGE_DB.start;
}

function endsCut(track: Clip, { endMs }: Span, activeDb: number): boolean {
  return levelDb(cut(track, { startMs: endMs - DECAY_MS, endMs }).samples) > activeDb - EDGE_DB.end;
}
