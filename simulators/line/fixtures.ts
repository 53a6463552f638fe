import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type { Clip } from "../../rig/audio/clip.ts";
import { decodeMonoWav } from "../../rig/audio/wav.ts";

const require = createRequire(import.meta.url);

/** package.json maps the name, so the folder is found from the source, from dist/ and from an install. */
export function fixturePath(name: string): string {
  return require.resolve(`#audio-fixtures/${name}`);
}

/** One of the clips of that sound, chosen by the seed. */
export async function soundClip(sound: "backchannel" | "cough" | "mumble", seed: number): Promise<Clip> {
  const manifest: Record<string, unknown> = require(fixturePath("manifest.json"));
  const names = Object.keys(manifest).filter((name) => name.startsWith(`clips/${sound}-`));
  return decodeMonoWav(readFileSync(fixturePath(names[seed % names.length] ?? sound)));
}
