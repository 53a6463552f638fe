import { newFrame } from "../../../rig/audio/frames.ts";
import type { Decoder } from "../../../rig/ports/wire.ts";
import { concealing } from "./conceal.ts";

export type Law = "mulaw" | "alaw";

export const G711_RATE = 8000;

const MULAW_BIAS = 0x84;
/** A-law inverts every other bit. */
const ALAW_MASK = 0x55;

function expandMulaw(code: number): number {
  const bits = ~code;
  const magnitude = ((((bits & 0x0f) << 3) + MULAW_BIAS) << ((bits >> 4) & 7)) - MULAW_BIAS;
  return bits & 0x80 ? -magnitude : magnitude;
}

function expandAlaw(code: number): number {
  const bits = code ^ ALAW_MASK;
  const segment = (bits >> 4) & 7;
  const step = ((bits & 0x0f) << 4) + 8;
  const magnitude = segment === 0 ? step : (step + 0x100) << (segment - 1);
  return bits & 0x80 ? magnitude : -magnitude;
}

/** Which doubling above 128 the magnitude lies in. */
function segmentOf(magnitude: number): number {
  return Math.max(0, 24 - Math.clz32(magnitude));
}

function compressMulaw(sample: number): number {
  const biased = Math.min(0x7fff, Math.abs(sample) + MULAW_BIAS);
  const segment = segmentOf(biased);
  return ~((sample < 0 ? 0x80 : 0) | (segment << 4) | ((biased >> (segment + 3)) & 0x0f));
}

function compressAlaw(sample: number): number {
  const magnitude = sample < 0 ? ~sample : sample;
  const segment = segmentOf(magnitude);
  return ((sample < 0 ? 0 : 0x80) | (segment << 4) | ((magnitude >> (Math.max(1, segment) + 3)) & 0x0f)) ^ ALAW_MASK;
}

/** Neither law reads a sample's lowest two bits, so the table has 14. */
function encoder(compress: (sample: number) => number): (samples: Int16Array) => Uint8Array {
  const table = new Uint8Array(1 << 14).map((_, index) => compress((index << 2) - 0x8000));
  return (samples) => {
    const codes = Buffer.allocUnsafe(samples.length);
    for (let at = 0; at < codes.length; at++) codes[at] = table[((samples[at] ?? 0) + 0x8000) >> 2] ?? 0;
    return codes;
  };
}

function decoder(expand: (code: number) => number): (codes: Uint8Array) => Int16Array {
  const table = new Int16Array(256).map((_, code) => expand(code));
  return (codes) => {
    const samples = newFrame(codes.length);
    for (let at = 0; at < samples.length; at++) samples[at] = table[codes[at] ?? 0] ?? 0;
    return samples;
  };
}

export const encodeMulaw = encoder(compressMulaw);
export const decodeMulaw = decoder(expandMulaw);
export const encodeAlaw = encoder(compressAlaw);
export const decodeAlaw = decoder(expandAlaw);

export function g711Decoder(law: Law): Decoder {
  return { clockRate: G711_RATE, delayMs: 0, ...concealing(law === "mulaw" ? decodeMulaw : decodeAlaw, G711_RATE) };
}
