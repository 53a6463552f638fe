import { mkdir, open, readFile, rename, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { sameSamples } from "../../rig/audio/clip.ts";
import { decodeWav, encodeWav } from "../../rig/audio/wav.ts";
import type { Tracks } from "../../rig/model/call.ts";

/** From the store's folder, with forward slashes, so that the folder can move. */
export interface AudioPaths {
  recording: string;
  sent: string | null;
}

export function stemOf(runId: string, callId: string, attempt: number): string {
  return `audio/${runId}/${callId}-${attempt}`;
}

/** Every attempt with network evidence has one, so no column names it and older releases can still open the store. */
export function pcapPath(stem: string): string {
  return `${stem}.pcap`;
}

/** `stem` is the recording's path without its extension. The files are whole and synced when this resolves. */
export async function writeTracks(dataDir: string, stem: string, tracks: Tracks): Promise<AudioPaths> {
  const { sampleRate, caller, sent, heard } = tracks;
  const paths = { recording: `${stem}.wav`, sent: sameSamples(caller, sent) ? null : `${stem}.sent.wav` };
  await writeSynced(dataDir, paths.recording, encodeWav(sampleRate, [caller, heard]));
  if (paths.sent) await writeSynced(dataDir, paths.sent, encodeWav(sampleRate, [sent]));
  return paths;
}

/** `path` is two folders deep in the store's. */
export async function writeSynced(dataDir: string, path: string, bytes: Uint8Array): Promise<void> {
  const folder = dirname(join(dataDir, path));
  const created = await mkdir(folder, { recursive: true });
  await writeWhole(join(dataDir, path), bytes);
  for (const changed of created ? [folder, dirname(folder), dataDir] : [folder]) await syncFolder(changed);
}

export async function readTracks(dataDir: string, paths: AudioPaths): Promise<Tracks> {
  const read = async (path: string) => decodeWav(await readFile(join(dataDir, path)));
  const [caller, heard] = await read(paths.recording);
  const [sent] = paths.sent ? await read(paths.sent) : [caller];
  if (!caller || !heard || !sent) throw new Error(`${paths.recording} is not a stereo recording`);
  return { sampleRate: caller.sampleRate, caller: caller.samples, sent: sent.samples, heard: heard.samples };
}

async function writeWhole(file: string, bytes: Uint8Array): Promise<void> {
  const partial = `${file}.partial`;
  try {
    await writeFile(partial, bytes, { flush: true });
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    throw error;
  }
}

/** A rename outlives a power cut only once its folder is synced. Windows has no way to do that. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}
