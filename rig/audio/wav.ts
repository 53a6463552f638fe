import wavefile from "wavefile";
import { type Clip, clampSample } from "./clip.ts";

const HEADER_BYTES = 44;

/**
 * 16-bit PCM, one channel for each track. The tracks are of equal length.
 * Written here because `wavefile` would block live calls for a quarter of a second for each minute of audio.
 */
export function encodeWav(sampleRate: number, tracks: Int16Array[]): Uint8Array {
  const channels = tracks.length;
  const frames = tracks[0]?.length ?? 0;
  const bytes = Buffer.alloc(HEADER_BYTES + 2 * channels * frames);
  bytes.write("RIFF....WAVEfmt ");
  bytes.writeUInt32LE(bytes.length - 8, 4);
  bytes.writeUInt32LE(16, 16);
  bytes.writeUInt16LE(1, 20);
  bytes.writeUInt16LE(channels, 22);
  bytes.writeUInt32LE(sampleRate, 24);
  bytes.writeUInt32LE(2 * channels * sampleRate, 28);
  bytes.writeUInt16LE(2 * channels, 32);
  bytes.writeUInt16LE(16, 34);
  bytes.write("data", 36);
  bytes.writeUInt32LE(bytes.length - HEADER_BYTES, 40);
  const data = new Int16Array(bytes.buffer, bytes.byteOffset + HEADER_BYTES, channels * frames);
  for (const [channel, track] of tracks.entries()) {
    for (let frame = 0; frame < frames; frame++) data[frame * channels + channel] = track[frame] ?? 0;
  }
  return bytes;
}

/** Each channel of a PCM, float, μ-law or A-law WAV file. Throws on anything else. */
export function decodeWav(bytes: Uint8Array): Clip[] {
  const wav = new wavefile.WaveFile(bytes);
  if (wav.bitDepth === "8m") wav.fromMuLaw();
  else if (wav.bitDepth === "8a") wav.fromALaw();
  else if (wav.bitDepth !== "16") wav.toBitDepth("16");
  const { sampleRate, numChannels } = wav.fmt as { sampleRate: number; numChannels: number };
  // `getSamples` would take minutes over a large run.
  const data = new Uint8Array((wav.data as { samples: Uint8Array }).samples);
  if (wav.container === "RIFX") Buffer.from(data.buffer, 0, data.length & ~1).swap16();
  const frames = new Int16Array(data.buffer, 0, data.length >> 1);
  return Array.from({ length: numChannels }, (_, channel) => {
    const samples = new Int16Array(Math.floor(frames.length / numChannels));
    for (let at = 0; at < samples.length; at++) samples[at] = frames[at * numChannels + channel] ?? 0;
    return { sampleRate, samples };
  });
}

/** A WAV file's channels mixed into one. */
export function decodeMonoWav(bytes: Uint8Array): Clip {
  const [first, ...others] = decodeWav(bytes);
  if (!first) throw new Error("The file has no audio channel.");
  if (others.length === 0) return first;
  const mixed = (sample: number, index: number) =>
    others.reduce((sum, other) => sum + (other.samples[index] ?? 0), sample) / (others.length + 1);
  return { sampleRate: first.sampleRate, samples: first.samples.map((s, index) => clampSample(mixed(s, index))) };
}
