import { readFileSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Clip } from "../../audio/clip.ts";
import { decodeMonoWav } from "../../audio/wav.ts";
import type { Fault } from "../problems.ts";

const MAX_CLIP_BYTES = 32 * 1024 * 1024;
const WAV_CURE = "Save it as a 16-bit PCM WAV file, as with: ffmpeg -i INPUT clip.wav";
const SHORTER_CURE = "Keep its first minute, as with: ffmpeg -i INPUT -t 60 -ac 1 clip.wav";

export function clipPath(written: string, packFile: string): string {
  return resolve(dirname(packFile), written.replaceAll("\\", "/"));
}

/** Why the caller could not play this file. `faultIn` looks at the audio itself. */
export function clipFault(file: string, faultIn?: (clip: Clip, file: string) => Fault | undefined): Fault | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { cause: `${file} is not a file.`, cure: "Name a WAV file." };
    if (stats.size > MAX_CLIP_BYTES) return { cause: `${file} is larger than 32 MiB.`, cure: SHORTER_CURE };
    const clip = decodeMonoWav(readFileSync(file));
    return clip.samples.length > 0 && clip.sampleRate > 0
      ? faultIn?.(clip, file)
      : { cause: `${file} holds no audio.`, cure: WAV_CURE };
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === "ENOENT") return { cause: `There is no file ${file}.`, cure: "Give its path from the pack's folder." };
    if (code === "EACCES") return { cause: `${file} cannot be read.`, cure: "Check its permissions." };
    return { cause: `${file} cannot be read as a WAV file.`, cure: WAV_CURE };
  }
}
