// Digests are files beside the database, so that keeping one never makes a live call wait for the store's lock.
import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { DATABASE_FILE } from "../../../adapters/store/database.ts";
import { guarding } from "../../../adapters/store/store-error.ts";
import type { RunHead } from "../../../rig/ports/catalogue.ts";
import { packageVersion } from "../../package-root.ts";

export interface Kept<T> {
  /** Of what it was made from. */
  stamp: string;
  value: T;
}

/** Builds from git share a version, so the code that shapes a digest is part of its maker's name. */
const MAKER = [packageVersion, ...["reports/views", "rig/compare"].map(hashOfCode)].join(" ");

function hashOfCode(path: string): string {
  const folder = new URL(`../../../${path}/`, import.meta.url);
  const hash = createHash("sha256");
  for (const name of readdirSync(folder).sort())
    if (/\.[jt]s$/.test(name)) hash.update(readFileSync(new URL(name, folder)));
  return hash.digest("base64url").slice(0, 12);
}

export function stampOf(...runs: Pick<RunHead, "id" | "revision">[]): string {
  return runs.map(({ id, revision }) => `${id}@${revision}`).join(" ");
}

function pathOf(dataDir: string, runId: string, part: string): string {
  return join(dataDir, `${DATABASE_FILE}-digests`, `${encodeURIComponent(runId)}.${part}.json`);
}

/** One that is missing, cut short or from another release is as good as none. */
export function readKept<T>(dataDir: string, runId: string, part: string): Kept<T> | undefined {
  try {
    const kept = JSON.parse(readFileSync(pathOf(dataDir, runId, part), "utf8"));
    return kept.maker === MAKER ? kept : undefined;
  } catch {
    return undefined;
  }
}

export function keep(dataDir: string, runId: string, part: string, kept: Kept<unknown>): void {
  const file = pathOf(dataDir, runId, part);
  const partial = `${file}.${process.pid}.partial`;
  guarding(dataDir, () => {
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(partial, JSON.stringify({ maker: MAKER, ...kept }));
    renameSync(partial, file);
  });
}
