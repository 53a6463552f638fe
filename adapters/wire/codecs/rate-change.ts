import { samplesIn } from "../../../rig/audio/clip.ts";
import { joinFrames } from "../../../rig/audio/frames.ts";
import { resample } from "../../../rig/audio/resample.ts";
import type { Decoder } from "../../../rig/ports/wire.ts";

/** How far the resampler's filter looks each way, between 8 and 16 kHz. */
const REACH_MS = 5;

export type Stage = (samples: Int16Array) => Int16Array;

export function rateChangeMs(fromRate: number, toRate: number): number {
  return fromRate === toRate ? 0 : REACH_MS;
}

/** Resamples a stream piece by piece, `rateChangeMs` late. It holds nothing that must be freed. */
export function rateChange(fromRate: number, toRate: number): Stage {
  if (fromRate === toRate) return (samples) => samples;
  // Rounded down, or a piece at 44.1 kHz would come out a sample short.
  const margin = Math.floor((REACH_MS * toRate) / 1000);
  let history: Int16Array = new Int16Array(samplesIn(2 * REACH_MS, fromRate));
  return (piece) => {
    const samples = joinFrames(history, piece);
    history = samples.subarray(piece.length);
    return resample({ sampleRate: fromRate, samples }, toRate).samples.subarray(margin, -margin);
  };
}

export function delay(sampleCount: number): Stage {
  if (sampleCount <= 0) return (samples) => samples;
  let held: Int16Array = new Int16Array(sampleCount);
  return (piece) => {
    const samples = joinFrames(held, piece);
    held = samples.subarray(piece.length);
    return samples.subarray(0, piece.length);
  };
}

export function decoderAtRate(decoder: Decoder, fromRate: number, toRate: number): Decoder {
  if (fromRate === toRate) return decoder;
  const change = rateChange(fromRate, toRate);
  return {
    clockRate: decoder.clockRate,
    delayMs: decoder.delayMs + REACH_MS,
    decode: (payload) => change(decoder.decode(payload)),
    conceal: (count) => change(decoder.conceal(Math.ceil((count * fromRate) / toRate))).subarray(0, count),
  };
}
