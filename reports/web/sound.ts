import { expand } from "../views/mu-law.ts";
import type { Waveform } from "../views/page-data.ts";

export interface Sound {
  sampleRate: number;
  caller: Float32Array;
  heard: Float32Array;
  sent?: Float32Array;
}

export type SoundFormat = NonNullable<Waveform["embedded"]>;
export type LoadSound = (recordingId: string, format: SoundFormat) => Promise<Sound>;

/** How much of each side goes to the other ear, so that one earphone is enough. */
const CROSSFEED = 0.3;

export function bytesOf(base64: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.from(atob(base64), (char) => char.charCodeAt(0));
}

export function inflate(packed: string): Promise<ArrayBuffer> {
  return new Response(
    new Blob([bytesOf(packed)]).stream().pipeThrough(new DecompressionStream("deflate")),
  ).arrayBuffer();
}

export async function unpackSound(packed: string, { sampleRate, tracks }: SoundFormat): Promise<Sound> {
  const levels = new Float32Array(new Int8Array(await inflate(packed))).map(expand);
  const length = levels.length / tracks;
  const track = (index: number) => levels.subarray(index * length, (index + 1) * length);
  return { sampleRate, caller: track(0), heard: track(1), sent: tracks > 2 ? track(2) : undefined };
}

/** The caller to the left and the agent to the right. */
export function stereoOf({ sampleRate, caller, heard, sent }: Sound, asSent: boolean): AudioBuffer {
  const left = (asSent && sent) || caller;
  const buffer = new AudioBuffer({ numberOfChannels: 2, length: heard.length, sampleRate });
  const mix = (near: Float32Array, far: Float32Array) =>
    near.map((level, at) => level * (1 - CROSSFEED) + (far[at] ?? 0) * CROSSFEED);
  buffer.copyToChannel(mix(left, heard), 0);
  buffer.copyToChannel(mix(heard, left), 1);
  return buffer;
}
