import { createRequire } from "node:module";
import type wavefile from "wavefile";
import { type Clip, clampSample, FULL_SCALE } from "./clip.ts";
import { WAV_HEADER_BYTES, wavHeader } from "./wav-header.ts";

const TAGS = { pcm: 1, float: 3, aLaw: 6, muLaw: 7, extensible: 0xfffe };

interface Format {
  audioFormat: number;
  subformat: number[];
  sampleRate: number;
  numChannels: number;
  bitsPerSample: number;
}

/** The sample at that byte, on the scale of 16 bits. */
type Reader = (data: DataView, at: number, littleEndian: boolean) => number;

/** By format tag and bytes a sample. The conversions of `wavefile` take seconds, and misread an extensible float file. */
const READERS: Record<number, Record<number, Reader>> = {
  [TAGS.pcm]: {
    1: (data, at) => 256 * (data.getUint8(at) - 128),
    2: (data, at, little) => data.getInt16(at, little),
    3: (data, at, little) => data.getInt16(little ? at + 1 : at, little) + data.getUint8(little ? at : at + 2) / 256,
    4: (data, at, little) => data.getInt32(at, little) / 65_536,
  },
  [TAGS.float]: {
    4: (data, at, little) => data.getFloat32(at, little) * FULL_SCALE,
    8: (data, at, little) => data.getFloat64(at, little) * FULL_SCALE,
  },
};

/**
 * 16-bit PCM, one channel for each track. The tracks are of equal length.
 * Written here because `wavefile` would block live calls for a quarter of a second for each minute of audio.
 */
export function encodeWav(sampleRate: number, tracks: Int16Array[]): Uint8Array {
  const channels = tracks.length;
  const frames = tracks[0]?.length ?? 0;
  const bytes = Buffer.alloc(WAV_HEADER_BYTES + 2 * channels * frames);
  bytes.set(wavHeader(sampleRate, channels, frames));
  const data = new Int16Array(bytes.buffer, bytes.byteOffset + WAV_HEADER_BYTES, channels * frames);
  for (const [channel, track] of tracks.entries()) {
    for (let frame = 0; frame < frames; frame++) data[frame * channels + channel] = track[frame] ?? 0;
  }
  return bytes;
}

/** Each channel of a PCM, float, μ-law or A-law WAV file. Throws on anything else. */
export function decodeWav(bytes: Uint8Array): Clip[] {
  // Most packs play no clip, and should not wait for it to load.
  const { WaveFile }: typeof wavefile = createRequire(import.meta.url)("wavefile");
  const wav = new WaveFile(bytes);
  if (tagOf(wav.fmt as Format) === TAGS.muLaw) wav.fromMuLaw();
  else if (tagOf(wav.fmt as Format) === TAGS.aLaw) wav.fromALaw();
  const format = wav.fmt as Format;
  const { sampleRate, numChannels } = format;
  const width = Math.ceil(format.bitsPerSample / 8);
  const read = READERS[tagOf(format)]?.[width];
  if (!read) throw new Error("The file's encoding is not PCM, float, μ-law or A-law.");
  const { buffer, byteOffset, length } = (wav.data as { samples: Uint8Array }).samples;
  const data = new DataView(buffer, byteOffset, length);
  const littleEndian = wav.container !== "RIFX";
  return Array.from({ length: numChannels }, (_, channel) => {
    const samples = new Int16Array(Math.floor(length / width / numChannels));
    for (let at = 0; at < samples.length; at++) {
      samples[at] = clampSample(read(data, (at * numChannels + channel) * width, littleEndian));
    }
    return { sampleRate, samples };
  });
}

function tagOf({ audioFormat, subformat }: Format): number {
  return audioFormat === TAGS.extensible ? (subformat[0] ?? 0) : audioFormat;
}

/** A WAV file's channels mixed into one. */
export function decodeMonoWav(bytes: Uint8Array): Clip {
  const channels = decodeWav(bytes);
  const [first] = channels;
  if (!first) throw new Error("The file has no audio channel.");
  if (channels.length === 1) return first;
  const mixed = new Int16Array(first.samples.length);
  for (let at = 0; at < mixed.length; at++) {
    let sum = 0;
    for (const { samples } of channels) sum += samples[at] ?? 0;
    mixed[at] = clampSample(sum / channels.length);
  }
  return { sampleRate: first.sampleRate, samples: mixed };
}
