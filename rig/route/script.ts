// What `sidetone answer` says and when. Both ends rely on it, and they may be different releases, so it never changes.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Clip } from "../audio/clip.ts";
import { resample } from "../audio/resample.ts";
import { decodeMonoWav } from "../audio/wav.ts";

/** From the end of the caller's speech to each of the answers, which are taken in turn. */
export const ANSWER_DELAYS_MS = [800, 1000, 1200];
/** The caller's speech is played back a whole number of these after it arrived. */
export const PLAY_BACK_STEP_MS = 500;
export const KEY_SLOT_MS = 700;
export const KEY_NAMES = {
  ...{ 0: "zero", 1: "one", 2: "two", 3: "three", 4: "four", 5: "five", 6: "six", 7: "seven", 8: "eight", 9: "nine" },
  ...{ "*": "star", "#": "hash", A: "alpha", B: "bravo", C: "charlie", D: "delta" },
};

export interface Script {
  greeting: Clip;
  answers: { clip: Clip; delayMs: number }[];
  /** The name of each key follows it, one to a slot. */
  pressed: Clip;
  keys: Map<string, Clip>;
}

/** The opening words take this many slots. */
export const PRESSED_SLOTS = 2;

const scripts = new Map<number, Script>();

export function scriptAt(sampleRate: number): Script {
  const { resolve } = createRequire(import.meta.url);
  const load = (name: string) =>
    resample(decodeMonoWav(readFileSync(resolve(`#audio-fixtures/route/${name}.wav`))), sampleRate);
  const script = scripts.get(sampleRate) ?? {
    greeting: load("greeting"),
    answers: ANSWER_DELAYS_MS.map((delayMs, index) => ({ clip: load(`answer-${index + 1}`), delayMs })),
    pressed: load("pressed"),
    keys: new Map(Object.entries(KEY_NAMES).map(([key, name]) => [key, load(`key-${name}`)])),
  };
  scripts.set(sampleRate, script);
  return script;
}
