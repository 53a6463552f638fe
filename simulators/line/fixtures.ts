import { readdir, readFile } from "node:fs/promises";
import type { Clip } from "../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";

const CLIPS = new URL(`${import.meta.url.includes("/dist/") ? "../" : ""}../../audio-fixtures/clips/`, import.meta.url);

export async function soundClip(sound: "backchannel" | "cough" | "mumble", seed: number): Promise<Clip> {
  const names = (await readdir(CLIPS)).filter((name) => name.startsWith(sound)).sort();
  return decodeMonoWav(await readFile(new URL(names[seed % names.length] ?? "", CLIPS)));
}
