// Unpacks what the one-file report holds.
import { FULL_SCALE } from "../../rig/audio/clip.ts";
import { wavHeader } from "../../rig/audio/wav-header.ts";
import { expand } from "../views/mu-law.ts";
import type { PageRecording } from "../views/page-data.ts";

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

export function inflate(packed: string): Promise<ArrayBuffer> {
  return new Response(
    new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}

/** A stereo WAV. With `asSent`, its caller is the third track. */
export async function unpackWav(
  packed: string,
  { sampleRate, tracks }: NonNullable<PageRecording["embedded"]>,
  asSent: boolean,
): Promise<Blob> {
  const codes = new Int8Array(await inflate(packed));
  const frames = codes.length / tracks;
  const [left, right] = [asSent ? 2 * frames : 0, frames];
  const samples = new Int16Array(2 * frames).map(
    (_, at) => (FULL_SCALE - 1) * expand(codes[(at % 2 ? right : left) + (at >> 1)] ?? 0),
  );
  return new Blob([wavHeader(sampleRate, 2, frames), samples], { type: "audio/wav" });
}
