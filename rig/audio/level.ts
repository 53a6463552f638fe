import { amplify, type Clip, FULL_SCALE, samplesIn } from "./clip.ts";

/** Stands for digital silence, so that levels stay finite. */
export const SILENCE_DB = -120;

/** The P.56 active level of every clip that the caller speaks. A line's SNR is set against it. */
export const CALLER_LEVEL_DB = -24;

export function powerToDb(power: number): number {
  return Math.max(SILENCE_DB, 10 * Math.log10(power));
}

/** Mean square, where full scale is 1. */
export function meanPower(samples: Int16Array): number {
  return powerBetween(samples, 0, samples.length);
}

function powerBetween(samples: Int16Array, from: number, to: number): number {
  return to <= from ? 0 : energyBetween(samples, from, to) / (to - from) / FULL_SCALE ** 2;
}

export function energyBetween(samples: Int16Array, from: number, to: number): number {
  let sum = 0;
  for (let at = from; at < to; at++) {
    const sample = samples[at] ?? 0;
    sum += sample * sample;
  }
  return sum;
}

/** RMS in dB below full scale. */
export function levelDb(samples: Int16Array): number {
  return powerToDb(meanPower(samples));
}

/** The mean power of each whole window. */
export function windowPowers({ samples, sampleRate }: Clip, windowMs: number): Float64Array {
  const windows = Math.floor((samples.length * 1000) / sampleRate / windowMs);
  const edge = (index: number) => samplesIn(index * windowMs, sampleRate);
  const powers = new Float64Array(Math.max(0, windows));
  for (let index = 0; index < windows; index++) powers[index] = powerBetween(samples, edge(index), edge(index + 1));
  return powers;
}

const SMOOTHING_S = 0.03;
const HANGOVER_MS = 200;
const MARGIN_DB = 15.9;
const THRESHOLDS = 15;

/** The level of speech while it is active, so that pauses do not lower it (ITU-T P.56, method B). */
export function activeLevelDb({ samples, sampleRate }: Clip): number {
  const envelope = envelopeOf(samples, sampleRate);
  const energy = meanPower(samples) * samples.length;
  let previous: { activeDb: number; excessDb: number } | undefined;
  for (let step = -THRESHOLDS; step < 0; step++) {
    const threshold = 2 ** step;
    const active = countActive(envelope, threshold, samplesIn(HANGOVER_MS, sampleRate));
    if (active === 0) break;
    const activeDb = powerToDb(energy / active);
    const excessDb = activeDb - 20 * Math.log10(threshold) - MARGIN_DB;
    if (excessDb <= 0) {
      if (!previous) return activeDb;
      return previous.activeDb + ((activeDb - previous.activeDb) * previous.excessDb) / (previous.excessDb - excessDb);
    }
    previous = { activeDb, excessDb };
  }
  return previous?.activeDb ?? SILENCE_DB;
}

export function atActiveLevel(clip: Clip, targetDb: number): Clip {
  const activeDb = activeLevelDb(clip);
  return activeDb === SILENCE_DB ? clip : amplify(clip, targetDb - activeDb);
}

function envelopeOf(samples: Int16Array, sampleRate: number): Float32Array {
  const decay = Math.exp(-1 / (SMOOTHING_S * sampleRate));
  const envelope = new Float32Array(samples.length);
  let once = 0;
  let twice = 0;
  for (let index = 0; index < samples.length; index++) {
    once = decay * once + ((1 - decay) * Math.abs(samples[index] ?? 0)) / FULL_SCALE;
    twice = decay * twice + (1 - decay) * once;
    envelope[index] = twice;
  }
  return envelope;
}

function countActive(envelope: Float32Array, threshold: number, hangover: number): number {
  let active = 0;
  let remaining = 0;
  for (let index = 0; index < envelope.length; index++) {
    if ((envelope[index] ?? 0) >= threshold) remaining = hangover + 1;
    if (remaining > 0) {
      active++;
      remaining--;
    }
  }
  return active;
}
