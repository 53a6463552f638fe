import { createHash } from "node:crypto";
import { readFile, stat } from "node:fs/promises";
import { RigError } from "../../rig/model/errors.ts";
import { MAX_REAL_CALL_MS } from "../../rig/model/imported.ts";

const MAX_MEBIBYTES = { recording: 1024, capture: 256, transcript: 64 };
export type Kind = keyof typeof MAX_MEBIBYTES;

export interface SourceFile {
  path: string;
  /** Its path from the folder that was given. */
  name: string;
}

/** What the user says of all the calls. */
export interface Reading {
  /** Of a stereo recording. */
  agentSide: "left" | "right";
  /** The agent placed the calls. */
  outbound: boolean;
  env: NodeJS.ProcessEnv;
  signal?: AbortSignal;
}

export function unfit(message: string, hint: string): RigError {
  return new RigError({ code: "bad-input", message, hint });
}

export function tooLong(): RigError {
  return unfit(`The call is over ${MAX_REAL_CALL_MS / 60_000} minutes long.`, "Cut it into shorter ones.");
}

export async function bytesOf({ path }: SourceFile, kind: Kind): Promise<Buffer> {
  const unreadable = (error: NodeJS.ErrnoException) => {
    throw unfit(`The file cannot be read (${error.code}).`, "Check that it is there, and its permissions.");
  };
  const stats = await stat(path).catch(unreadable);
  if (!stats.isFile()) throw unfit("This is not a regular file.", "Save it as one.");
  if (stats.size === 0) throw unfit("The file is empty.", "Export it again.");
  if (stats.size > MAX_MEBIBYTES[kind] * 2 ** 20) {
    throw unfit(`The file is over the limit of ${MAX_MEBIBYTES[kind]} MiB for a ${kind}.`, "Split it.");
  }
  return readFile(path).catch(unreadable);
}

export function digestOf(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex");
}
