// What a line does to the sound. Each stage changes one frame in place.
import { FULL_SCALE } from "../../rig/audio/clip.ts";
import { CALLER_LEVEL_DB } from "../../rig/audio/level.ts";
import { biquad } from "./filter.ts";
import type { History } from "./history.ts";

/** `position` counts samples from the start of the call. */
export type SoundStage = (signal: Float32Array, position: number) => void;

/** The two sections of a fourth-order Butterworth filter. */
const BUTTERWORTH_QS = [0.5412, 1.3066];

const factorOf = (gainDb: number) => 10 ** (gainDb / 20);

/** `bed` is a loop with an RMS of 1, and `startShare` is how far into it the call begins. */
export function noise(bed: Float32Array, snrDb: number, startShare: number): SoundStage {
  const rms = FULL_SCALE * factorOf(CALLER_LEVEL_DB - snrDb);
  const start = Math.floor(startShare * bed.length);
  return (signal, position) => add(signal, rms, (at) => bed[(start + position + at) % bed.length] ?? 0);
}

export function echo(heard: History, lagSamples: number, gainDb: number): SoundStage {
  const factor = factorOf(gainDb);
  return (signal, position) => add(signal, factor, (at) => heard.at(position + at - lagSamples));
}

export function telephoneBand(sampleRate: number): SoundStage {
  const sections = BUTTERWORTH_QS.flatMap((q) => [
    biquad("high", 300, sampleRate, q),
    biquad("low", 3400, sampleRate, q),
  ]);
  return (signal) => {
    for (const section of sections) section(signal);
  };
}

/** Like any amplifier, it stops at full scale. */
export function amplifier(gainDb: number): SoundStage {
  const factor = factorOf(gainDb);
  return (signal) => {
    for (let at = 0; at < signal.length; at++) {
      signal[at] = Math.max(-FULL_SCALE, Math.min(FULL_SCALE, (signal[at] ?? 0) * factor));
    }
  };
}

function add(signal: Float32Array, factor: number, sampleAt: (at: number) => number): void {
  for (let at = 0; at < signal.length; at++) signal[at] = (signal[at] ?? 0) + factor * sampleAt(at);
}
