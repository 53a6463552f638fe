import { accessSync, constants, existsSync, statfsSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { DATABASE_FILE } from "../../adapters/store/database.ts";
import { openStore } from "../../adapters/store/sqlite-store.ts";
import { type Finding, problemFrom } from "./finding.ts";

/** Room for a few hundred recorded calls. */
const AMPLE_BYTES = 1e9;

export function megabytes(bytes: number): string {
  return `${Math.round(bytes / 1e6).toLocaleString("en-US")} MB`;
}

/** The room in a folder, or in the nearest one above it if it has yet to be made. Throws if it cannot be written. */
export function freeBytesIn(folder: string): number {
  if (!existsSync(folder) && dirname(folder) !== folder) return freeBytesIn(dirname(folder));
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file, not a folder.`);
  try {
    accessSync(folder, constants.W_OK);
  } catch {
    throw new Error(`${folder} cannot be written.`);
  }
  const { bavail, bsize } = statfsSync(folder);
  return bavail * bsize;
}

/** It makes no folder and no store. */
export function checkDataFolder(data: string): Finding {
  const subject = "Data folder";
  const folder = resolve(data);
  try {
    const freeBytes = freeBytesIn(folder);
    const store = openStore(folder, { create: false });
    try {
      store.listRuns(1);
    } finally {
      store.close();
    }
    const holds = existsSync(join(folder, DATABASE_FILE)) ? "holds a store that opens" : "can take a new store";
    const detail = `${folder} ${holds}, with ${megabytes(freeBytes)} free.`;
    if (freeBytes >= AMPLE_BYTES) return { state: "ok", subject, detail };
    return { state: "warning", subject, detail, cure: "Free some space, or choose another folder with --data." };
  } catch (error) {
    return problemFrom(subject, error, "Choose a folder that you can write to with --data.");
  }
}
