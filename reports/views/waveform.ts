import { FULL_SCALE } from "../../rig/audio/clip.ts";

export const TRACKS = ["caller", "heard", "sent"] as const;

/** A recording's outline, or a stretch of it. */
export interface Waveform {
  /** Of the whole recording. */
  lengthMs: number;
  fromMs: number;
  peakMs: number;
  /** Base 64. One byte, from 0 to 255, for the peak of each `peakMs`. */
  caller: string;
  heard: string;
  /** The caller after the line, when that can be played. */
  sent?: string;
}

/** How much of a recording the service outlines in one answer, so that no request holds it up. */
export const STRETCH_MS = 60_000;

/** The peaks of one of the channels that are interleaved in `samples`. */
export function peaksOf(samples: Int16Array, framesPerPeak: number, channel = 0, channels = 1): string {
  const edge = (peak: number) => Math.min(samples.length, Math.round(peak * framesPerPeak) * channels);
  const peaks = Uint8Array.from({ length: Math.ceil(samples.length / channels / framesPerPeak) }, (_, index) => {
    let peak = 0;
    for (let at = edge(index) + channel, end = edge(index + 1); at < end; at += channels)
      peak = Math.max(peak, Math.abs(samples[at] ?? 0));
    // The root keeps quiet speech visible beside loud.
    return Math.round(255 * Math.sqrt(peak / FULL_SCALE));
  });
  return Buffer.from(peaks).toString("base64");
}
