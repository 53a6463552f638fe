import { open } from "node:fs/promises";
import type { Span } from "../model/call.ts";
import { type Clip, samplesIn } from "./clip.ts";
import { WAV_HEADER_BYTES } from "./wav-header.ts";

const SAMPLE_RATE_AT = 24;
const FRAME_BYTES = 4;

/** One side's part of a recording that the store wrote. The rest of the file, which can be an hour long, is not read. */
export async function readExcerpt(
  recording: string,
  side: "caller" | "agent",
  { startMs, endMs }: Span,
): Promise<Clip> {
  const file = await open(recording);
  try {
    const { buffer: header } = await file.read(Buffer.alloc(WAV_HEADER_BYTES), 0, WAV_HEADER_BYTES, 0);
    const sampleRate = header.readUInt32LE(SAMPLE_RATE_AT);
    const bytes = Buffer.alloc(FRAME_BYTES * samplesIn(endMs - startMs, sampleRate));
    await file.read(bytes, 0, bytes.length, WAV_HEADER_BYTES + FRAME_BYTES * samplesIn(startMs, sampleRate));
    const sampleAt = (_: unknown, frame: number) => bytes.readInt16LE(FRAME_BYTES * frame + (side === "agent" ? 2 : 0));
    return { sampleRate, samples: Int16Array.from({ length: bytes.length / FRAME_BYTES }, sampleAt) };
  } finally {
    await file.close();
  }
}
