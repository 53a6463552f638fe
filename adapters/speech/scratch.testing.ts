import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";

export async function scratchFolder() {
  const folder = await mkdtemp(join(tmpdir(), "sidetone-speech-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}
