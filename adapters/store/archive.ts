// Runs travel as a store of their own, so the migrations that open an old store also open an old archive.
import { existsSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import type { Readable } from "node:stream";
import { and, eq } from "drizzle-orm";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { AUDIO_PATH, badArchive, pack, unpack } from "./archive-file.ts";
import { stemOf, writeSynced } from "./audio-files.ts";
import { copyOpinions, copyRun, progressOf } from "./copy-run.ts";
import { DATABASE_FILE, type Database, openDatabase } from "./database.ts";
import { loadRun } from "./queries.ts";
import { reassessmentsOf } from "./reassessments.ts";
import { type AttemptFiles, filesOf } from "./run-files.ts";
import { RunLocks } from "./run-locks.ts";
import { removals, runs } from "./schema.ts";
import { guarding, storeError } from "./store-error.ts";

const ID = /^\w[\w-]*$/;

/** What is undone at the end, last first. */
type Defer = (undo: () => unknown) => void;

async function staged<T>(dataDir: string, work: (stage: string, defer: Defer) => Promise<T>): Promise<T> {
  const undos: (() => unknown)[] = [];
  try {
    const stage = guarding(tmpdir(), () => mkdtempSync(join(tmpdir(), "sidetone-archive-")));
    undos.push(() => rmSync(stage, { recursive: true, force: true }));
    return await work(stage, (undo) => undos.unshift(undo));
  } catch (error) {
    throw storeError(resolve(dataDir), error);
  } finally {
    for (const undo of undos) undo();
  }
}

function opened(folder: string, defer: Defer): Database {
  const db = openDatabase(resolve(folder), true);
  defer(() => db.$client.close());
  return db;
}

/** No prune touches the runs until `save` is done. */
export function exportArchive(
  dataDir: string,
  { runIds, audio, at }: { runIds: string[]; audio: boolean; at: string },
  save: (archive: Readable) => Promise<void>,
): Promise<void> {
  return staged(dataDir, async (stage, defer) => {
    const db = opened(dataDir, defer);
    defer(new RunLocks(db, dataDir).take(runIds, "read"));
    const paths = guarding(stage, () => {
      const copy = opened(stage, defer);
      const fill = () =>
        runIds.flatMap((runId) => {
          copyRun(db, copy, runId);
          return filesOf(copy, runId).flatMap(({ callId, attempt, paths }) => {
            if (audio && paths.every((path) => existsSync(join(dataDir, path)))) return paths;
            copy.insert(removals).values({ callId, attempt, by: "export", at }).run();
            return [];
          });
        });
      const filled = db.$client.transaction(() => copy.$client.transaction(fill)())();
      // Closing would do this too, but says nothing if it fails.
      copy.$client.pragma("wal_checkpoint(TRUNCATE)");
      copy.$client.close();
      return filled;
    });
    if (paths.length > 0) symlinkSync(resolve(dataDir, "audio"), join(stage, "audio"), "junction");
    await save(pack(stage, [DATABASE_FILE, ...paths]));
  });
}

export interface Restored {
  runId: string;
  isNew: boolean;
}

/** The store is not opened until the whole archive has been checked, and its rows are added in one transaction. */
export function restoreArchive(dataDir: string, file: string): Promise<Restored[]> {
  return staged(dataDir, async (stage, defer) => {
    await unpack(file, stage).catch((error) => Promise.reject(storeError(stage, error)));
    const { from, runIds } = inspect(file, stage, defer);
    const db = opened(dataDir, defer);
    defer(new RunLocks(db, dataDir).take(runIds, "write"));
    const restored = runIds.map((runId) => {
      const progress = progressOf(db, runId);
      const hasSameCalls = progress === progressOf(from, runId);
      const known = reassessmentsOf(db, runId).map(({ at }) => at);
      const hasOtherVerdicts = reassessmentsOf(from, runId).some(({ at }) => !known.includes(at));
      if (progress === undefined || (hasSameCalls && !hasOtherVerdicts)) return { runId, isNew: !progress };
      const why = hasSameCalls
        ? `holds run ${runId}, reassessed in a way that the store's copy was not`
        : `holds run ${runId}, which is in the store with other calls, since one of the two was resumed`;
      throw badArchive(file, why, "Restore it to another folder with --data.");
    });
    const lacking = runIds.flatMap((runId) => {
      const here = new Set(filesOf(db, runId).flatMap(({ paths }) => paths));
      return filesOf(from, runId).filter(({ paths }) => !paths.some((path) => here.has(path)));
    });
    const paths = lacking.flatMap((each) => each.paths);
    try {
      for (const path of paths) await writeSynced(dataDir, path, await readFile(join(stage, path)));
      db.$client.transaction(() => addRows(from, db, restored, lacking)).immediate();
    } catch (error) {
      for (const path of paths) rmSync(join(dataDir, path), { force: true });
      throw error;
    }
    return restored;
  });
}

function addRows(from: Database, to: Database, restored: Restored[], refilled: AttemptFiles[]): void {
  for (const { runId, isNew } of restored) (isNew ? copyRun : copyOpinions)(from, to, runId);
  for (const { callId, attempt } of refilled) {
    to.delete(removals)
      .where(and(eq(removals.callId, callId), eq(removals.attempt, attempt)))
      .run();
  }
}

function inspect(file: string, stage: string, defer: Defer): { from: Database; runIds: string[] } {
  try {
    const from = opened(stage, defer);
    if (from.$client.pragma("quick_check", { simple: true }) !== "ok") throw new Error("its database is corrupt");
    const runIds = from
      .select({ id: runs.id })
      .from(runs)
      .orderBy(runs.startedAt)
      .all()
      .map(({ id }) => id);
    if (runIds.length === 0) throw new Error("it holds no run");
    for (const runId of runIds) {
      const { run, calls = [] } = loadRun(from, stage, runId) ?? {};
      const ids = [runId, ...calls.map(({ id }) => id)];
      if (run?.id !== runId || !ids.every((id) => ID.test(id))) throw new Error("an id is malformed");
      for (const { callId, attempt, paths } of filesOf(from, runId)) {
        const isOwn = (path: string) => AUDIO_PATH.test(path) && path.startsWith(`${stemOf(runId, callId, attempt)}.`);
        if (!paths.every(isOwn)) throw new Error(`call ${callId} names a file that is not its own`);
        if (!paths.every((path) => existsSync(join(stage, path)))) throw new Error(`call ${callId} lacks a file`);
      }
    }
    return { from, runIds };
  } catch (error) {
    if (error instanceof RigError) throw badArchive(file, "was written by a newer Sidetone", "Upgrade Sidetone.");
    throw badArchive(file, `is damaged: ${messageOf(error)}`);
  }
}
