import { readFile } from "node:fs/promises";
import { promisify } from "node:util";
import { deflate } from "node:zlib";
import { type Clip, FULL_SCALE, joinSamples, lengthMs } from "../../rig/audio/clip.ts";
import { resample } from "../../rig/audio/resample.ts";
import { decodeWav } from "../../rig/audio/wav.ts";
import { compress } from "../views/mu-law.ts";
import type { PageRecording } from "../views/page-data.ts";
import { peaksOf } from "../views/waveform.ts";

export interface Recording {
  id: string;
  recording: string;
  sent?: string;
}

const MAX_SAMPLE_RATE = 16_000;
const PEAK_MS = 40;
const MAX_PEAKS = 3000;
/** One long call must not keep shorter ones out, but packing every call only to throw it away is slow. */
const MAX_MISFITS = 3;

/** Yields a waveform for every recording that can be read, and puts base 64 in `audio` for as many as fit, in the order given. */
export async function* packRecordings(
  recordings: Recording[],
  budgetBytes: number,
  audio: Map<string, string>,
): AsyncGenerator<[string, PageRecording]> {
  let roomBytes = budgetBytes;
  let misfits = 0;
  for (const { id, recording, sent } of recordings) {
    const [caller, heard] = await readClips(recording);
    if (!caller || !heard || heard.samples.length === 0) continue;
    const peakMs = Math.max(PEAK_MS, lengthMs(heard) / MAX_PEAKS);
    const peaks = ({ samples, sampleRate }: Clip) => peaksOf(samples, (peakMs * sampleRate) / 1000);
    const outline = { lengthMs: lengthMs(heard), fromMs: 0, peakMs };
    const waveform: PageRecording = { ...outline, caller: peaks(caller), heard: peaks(heard) };
    if (misfits < MAX_MISFITS) {
      const [afterLine] = sent ? await readClips(sent) : [];
      const tracks = afterLine?.samples.length === heard.samples.length ? [caller, heard, afterLine] : [caller, heard];
      const sampleRate = Math.min(heard.sampleRate, MAX_SAMPLE_RATE);
      const packed = await pack(tracks.map((track) => resample(track, sampleRate).samples));
      if (packed.length > roomBytes) misfits++;
      else {
        roomBytes -= packed.length;
        audio.set(id, packed);
        waveform.embedded = { sampleRate, tracks: tracks.length };
        waveform.sent = tracks[2] && peaks(tracks[2]);
      }
    }
    yield [id, waveform];
  }
}

/** A recording that is gone or damaged costs the report only its sound, and the page says so. */
function readClips(file: string): Promise<Clip[]> {
  return readFile(file)
    .then(decodeWav)
    .catch(() => []);
}

async function pack(tracks: Int16Array[]): Promise<string> {
  const codes = new Int8Array(joinSamples(tracks).map((sample) => sample && compress(sample / FULL_SCALE)));
  return (await promisify(deflate)(codes)).toString("base64");
}
