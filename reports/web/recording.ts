import { TRACKS, type Waveform } from "../views/waveform.ts";
import type { Source } from "./player.ts";
import { bytesOf } from "./sound.ts";

/** A waveform, ready to draw. What has yet to arrive is flat. */
export interface Outline extends Partial<Record<(typeof TRACKS)[number], Uint8Array>> {
  lengthMs: number;
  peakMs: number;
}

/** An attempt's audio, from wherever the report or the desk has it. */
export interface Recording {
  outline?: Outline;
  /** Absent when there is nothing to play. */
  source?: Source;
  /** It costs next to nothing to open. */
  isStreamed?: boolean;
  hasSent?: boolean;
  /** Why an attempt that has audio cannot be played, as sentences. */
  trouble?: string;
}

/** A new outline, which shares its peaks with `before`. */
export function withStretch(before: Outline | undefined, stretch: Waveform): Outline {
  const { lengthMs, peakMs, fromMs } = stretch;
  const outline: Outline = { ...before, lengthMs, peakMs };
  for (const track of TRACKS) {
    const peaks = stretch[track];
    if (peaks)
      (outline[track] ??= new Uint8Array(Math.ceil(lengthMs / peakMs) + 1)).set(bytesOf(peaks), fromMs / peakMs);
  }
  return outline;
}
