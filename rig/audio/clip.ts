import type { Span } from "../model/call.ts";

/** Mono 16-bit audio. */
export interface Clip {
  sampleRate: number;
  samples: Int16Array;
}

export const FULL_SCALE = 32_768;

export function samplesIn(ms: number, sampleRate: number): number {
  return Math.round((ms * sampleRate) / 1000);
}

export function lengthMs({ samples, sampleRate }: Clip): number {
  return (samples.length * 1000) / sampleRate;
}

/** A view of the clip, not a copy. */
export function cut({ samples, sampleRate }: Clip, { startMs, endMs }: Span): Clip {
  const at = (ms: number) => Math.max(0, samplesIn(ms, sampleRate));
  return { sampleRate, samples: samples.subarray(at(startMs), at(endMs)) };
}

export function silence(ms: number, sampleRate: number): Clip {
  return { sampleRate, samples: new Int16Array(samplesIn(ms, sampleRate)) };
}

export function joinSamples(parts: Int16Array[]): Int16Array {
  const joined = new Int16Array(parts.reduce((total, part) => total + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** A view, in the machine's byte order. */
export function bytesOf({ buffer, byteOffset, byteLength }: Int16Array): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

export function sameSamples(one: Int16Array, other: Int16Array): boolean {
  return Buffer.compare(bytesOf(one), bytesOf(other)) === 0;
}

export function clampSample(value: number): number {
  return Math.max(-FULL_SCALE, Math.min(FULL_SCALE - 1, Math.round(value)));
}

export function amplify({ samples, sampleRate }: Clip, gainDb: number): Clip {
  const gain = 10 ** (gainDb / 20);
  return { sampleRate, samples: samples.map((sample) => clampSample(sample * gain)) };
}
