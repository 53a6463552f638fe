// Reads the store's recordings a piece at a time, since one can be hundreds of megabytes.
import { open, stat } from "node:fs/promises";
import { peaksOf, STRETCH_MS, type Waveform } from "../../reports/views/waveform.ts";
import { readWavHeader, WAV_HEADER_BYTES } from "../../rig/audio/wav-header.ts";
import type { Attempt } from "../../rig/model/run.ts";
import { refusal } from "./api.ts";

export const RESTORE_AUDIO = "Put the folder's audio back from a backup.";
const PEAK_MS = 10;

export async function waveformOf(audio: NonNullable<Attempt["audio"]>, askedFromMs: number): Promise<Waveform> {
  const fromMs = askedFromMs - (askedFromMs % PEAK_MS);
  const { lengthMs, peaks } = await outline(audio.recording, fromMs);
  const [caller = "", heard = ""] = peaks;
  const sent = audio.sent && (await outline(audio.sent, fromMs)).peaks[0];
  return { lengthMs, fromMs, peakMs: PEAK_MS, caller, heard, sent };
}

async function outline(path: string, fromMs: number) {
  const { sampleRate, channels, frames } = readWavHeader(await readAt(path, 0, WAV_HEADER_BYTES));
  const byteAt = (ms: number) => 2 * channels * Math.min(frames, Math.round((ms * sampleRate) / 1000));
  if (WAV_HEADER_BYTES + byteAt(Infinity) !== (await stat(path)).size)
    throw refusal(410, { message: "This attempt's recording is damaged.", hint: RESTORE_AUDIO });
  const bytes = await readAt(path, WAV_HEADER_BYTES + byteAt(fromMs), byteAt(fromMs + STRETCH_MS) - byteAt(fromMs));
  const samples = new Int16Array(bytes.buffer);
  const framesPerPeak = (PEAK_MS * sampleRate) / 1000;
  return {
    lengthMs: (1000 * frames) / sampleRate,
    peaks: Array.from({ length: channels }, (_, channel) => peaksOf(samples, framesPerPeak, channel, channels)),
  };
}

async function readAt(path: string, position: number, length: number): Promise<Uint8Array<ArrayBuffer>> {
  const bytes = new Uint8Array(length);
  const file = await open(path);
  await file.read(bytes, 0, length, position).finally(() => file.close());
  return bytes;
}

/**
 * Puts the samples of `sentPath` in place of the caller's, in a recording's bytes from `fromByte` on. One file keeps
 * the two sides in step, which two players would not.
 */
export function withSentCaller(sentPath: string, fromByte: number): TransformStream<Uint8Array, Uint8Array> {
  let next = fromByte - WAV_HEADER_BYTES;
  return new TransformStream({
    async transform(chunk, controller) {
      const start = next;
      next += chunk.length;
      const firstFrame = Math.max(0, Math.floor(start / 4));
      const sent = await readAt(sentPath, WAV_HEADER_BYTES + 2 * firstFrame, Math.ceil(chunk.length / 2) + 2);
      // A range may begin or end in the middle of a sample.
      for (let at = Math.max(0, start); at < next; at++) {
        if (at % 4 < 2) chunk[at - start] = sent[2 * (Math.floor(at / 4) - firstFrame) + (at % 4)] ?? 0;
      }
      controller.enqueue(chunk);
    },
  });
}
