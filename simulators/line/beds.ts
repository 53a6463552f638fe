import { readFileSync, statSync } from "node:fs";
import { type Clip, cut } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { MAX_BED_MS, type NoiseSpec } from "../../rig/model/line.ts";
import { type Random, seededRandom } from "../../rig/model/random.ts";
import type { LegOptions } from "../../rig/ports/channel.ts";
import { fixturePath } from "./fixtures.ts";

const WHITE_SECONDS = 12;

const loaded = new Map<string, { version: number; bed: Float32Array }>();

/** The beds of one call, as they are posted to its media thread. */
export type Beds = Map<string, Float32Array>;
export type BedSource = (noise: NoiseSpec, sampleRate: number) => Float32Array;

const nameOf = ({ file, kind = "white" }: NoiseSpec) => file ?? kind;
const keyOf = (noise: NoiseSpec, sampleRate: number) => `${nameOf(noise)} at ${sampleRate} Hz`;

export function loadBeds({ line, laterLines = [] }: LegOptions, sampleRate: number): Beds {
  const noises = [line, ...laterLines].flatMap(({ noise }) => noise ?? []);
  return new Map(noises.map((noise) => [keyOf(noise, sampleRate), loadBed(noise, sampleRate)]));
}

export function bedsIn(beds: Beds): BedSource {
  return (noise, sampleRate) => {
    const key = keyOf(noise, sampleRate);
    const bed = beds.get(key);
    if (!bed) throw new RigError({ code: "internal", message: `The noise ${key} was not loaded before the call.` });
    return bed;
  };
}

/**
 * A loop of the noise at that rate, with an RMS of 1 over what the rate can carry. It is made once, in memory that
 * every call and thread shares.
 */
export function loadBed(noise: NoiseSpec, sampleRate: number): Float32Array {
  const name = nameOf(noise);
  const key = keyOf(noise, sampleRate);
  try {
    const version = noise.file ? statSync(noise.file).mtimeMs : 0;
    const known = loaded.get(key);
    if (known?.version === version) return known.bed;
    const bed = withUnitRms(name === "white" ? white(sampleRate) : resample(read(noise), sampleRate).samples);
    loaded.set(key, { version, bed });
    return bed;
  } catch (error) {
    const message = `The noise ${name} cannot be used: ${messageOf(error)}`;
    throw new RigError({ code: "bad-input", message, hint: "Restore the file, or name another." });
  }
}

/** Normally distributed (Box-Muller). */
export function gaussian(random: Random): number {
  return Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
}

function white(sampleRate: number): Float32Array {
  const random = seededRandom(1);
  return new Float32Array(WHITE_SECONDS * sampleRate).map(() => gaussian(random));
}

function read({ file, kind }: NoiseSpec): Clip {
  return cut(decodeMonoWav(readFileSync(file ?? fixturePath(`beds/${kind}.wav`))), { startMs: 0, endMs: MAX_BED_MS });
}

/** A recorder's DC offset is no noise, so it is taken out first. */
function withUnitRms(samples: Int16Array | Float32Array): Float32Array {
  const bed = new Float32Array(new SharedArrayBuffer(4 * samples.length));
  bed.set(samples);
  const mean = bed.reduce((sum, sample) => sum + sample, 0) / bed.length;
  const rms = Math.sqrt(bed.reduce((sum, sample) => sum + (sample - mean) ** 2, 0) / bed.length);
  if (!(rms > 0)) throw new Error("it is silent.");
  for (let at = 0; at < bed.length; at++) bed[at] = ((bed[at] ?? 0) - mean) / rms;
  return bed;
}
