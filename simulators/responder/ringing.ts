import { OPUS_DELAY_MS, OPUS_SAMPLE_RATE, opusDecoder, opusEncoder } from "../../adapters/wire/codecs/opus.ts";
import { cut, joinSamples } from "../../rig/audio/clip.ts";
import { CALLER_LEVEL_DB, levelDb } from "../../rig/audio/level.ts";
import { FRAME_MS } from "../../rig/ports/wire.ts";

/** A turn ends with its last 5 ms within 30 dB of its level, and the responder's level is known. */
const AUDIBLE_DB = CALLER_LEVEL_DB - 30;
const HALF_WINDOW_MS = 2.5;
const LONGEST_MS = 60;

/** Tells how long a codec goes on sounding after speech is cut. Any caller hears that too. */
export interface Ringing {
  /** Takes every frame of the call, in order. */
  follow(frame: Int16Array): void;
  afterCutAt(cutAtMs: number): number;
}

/** Encodes and decodes the call a second time, apart from the wire and the rig's record. */
export async function opusRinging(): Promise<Ringing> {
  const [encoder, decoder] = await Promise.all([opusEncoder(), opusDecoder()]);
  const frames: Int16Array[] = [];
  return {
    follow: (frame) => void frames.push(decoder.decode(encoder.encode(frame))),
    afterCutAt(cutAtMs) {
      const first = Math.floor(cutAtMs / FRAME_MS);
      const samples = joinSamples(frames.slice(first, first + LONGEST_MS / FRAME_MS + 2));
      for (let afterMs = LONGEST_MS; afterMs > 0; afterMs--) {
        const atMs = cutAtMs - first * FRAME_MS + OPUS_DELAY_MS + afterMs;
        const window = { startMs: atMs - HALF_WINDOW_MS, endMs: atMs + HALF_WINDOW_MS };
        if (levelDb(cut({ sampleRate: OPUS_SAMPLE_RATE, samples }, window).samples) >= AUDIBLE_DB) return afterMs;
      }
      return 0;
    },
  };
}
