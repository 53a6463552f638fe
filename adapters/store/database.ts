import { existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { type BetterSQLite3Database, drizzle } from "drizzle-orm/better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { RigError } from "../../rig/model/errors.ts";
import { codeOf } from "./store-error.ts";
import { defineTriage } from "./triage.ts";

export type Database = BetterSQLite3Database & { $client: Sqlite.Database };

export const DATABASE_FILE = "sidetone.db";
const BUSY_TIMEOUT_MS = 15_000;
const WAL_RETRY_MS = 20;

/** A store's version is the number of these that it has had. */
const migrations = () =>
  readMigrationFiles({ migrationsFolder: fileURLToPath(new URL("migrations", import.meta.url)) });

export function openDatabase(dataDir: string, create: boolean): Database {
  const file = join(dataDir, DATABASE_FILE);
  if (existsSync(file)) {
    // Read-only, because closing a writable connection would fold a newer store's log into its file.
    const probe = new Sqlite(file, { readonly: true, timeout: BUSY_TIMEOUT_MS });
    try {
      versionOf(probe, dataDir);
    } catch (error) {
      // A kill while the store was being made can leave a journal, which only a writer can roll back.
      if (!codeOf(error).startsWith("SQLITE_READONLY")) throw error;
    } finally {
      probe.close();
    }
  } else if (create) {
    prepareFolder(dataDir);
  } else {
    const empty = connect(":memory:", dataDir);
    empty.$client.pragma("query_only = ON");
    return empty;
  }
  return connect(file, dataDir);
}

function prepareFolder(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true });
  const entries = readdirSync(dataDir);
  const file = join(dataDir, ".gitignore");
  // A kill or a full disk can leave it empty.
  if (entries.includes(".gitignore") && statSync(file).size > 0) return;
  const isOurs = entries.every((name) => name === ".gitignore" || name.startsWith(DATABASE_FILE));
  // A folder that holds someone's own files must not have them hidden from git.
  writeFileSync(file, isOurs ? "*\n" : `/${DATABASE_FILE}*\n/audio/\n`);
}

function connect(file: string, dataDir: string): Database {
  const sqlite = new Sqlite(file, { timeout: BUSY_TIMEOUT_MS });
  try {
    switchToWal(sqlite);
    sqlite.pragma("synchronous = FULL");
    sqlite.pragma("foreign_keys = ON");
    defineTriage(sqlite);
    migrate(sqlite, dataDir);
    return drizzle(sqlite);
  } catch (error) {
    sqlite.close();
    throw error;
  }
}

/** A write that need not wait for the disk. It outlives a kill, and the next ordinary write makes it outlive a power cut. */
export function unsynced(db: Database, write: () => void): void {
  db.$client.exec("pragma synchronous = NORMAL");
  try {
    write();
  } finally {
    db.$client.exec("pragma synchronous = FULL");
  }
}

/** For a connection that holds a run. It appends, so a large cache would only fill with pages that are not read again. */
export function shrinkCache(db: Database): void {
  db.$client.pragma("cache_size = -2000");
}

/** When two processes switch at once, SQLite refuses one of them without applying the busy timeout. */
function switchToWal(sqlite: Sqlite.Database): void {
  const deadlineMs = performance.now() + BUSY_TIMEOUT_MS;
  for (;;) {
    try {
      sqlite.pragma("journal_mode = WAL");
      return;
    } catch (error) {
      if (!codeOf(error).startsWith("SQLITE_BUSY") || performance.now() > deadlineMs) throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, WAL_RETRY_MS);
    }
  }
}

/** Drizzle's own migrator reads the version before it takes the lock, so two processes could both migrate. */
function migrate(sqlite: Sqlite.Database, dataDir: string): void {
  const all = migrations();
  if (versionOf(sqlite, dataDir) === all.length) return;
  const upgrade = sqlite.transaction(() => {
    for (const statement of all.slice(versionOf(sqlite, dataDir)).flatMap(({ sql }) => sql)) sqlite.exec(statement);
    sqlite.pragma(`user_version = ${all.length}`);
  });
  upgrade.immediate();
}

/** Refuses a version that this release does not know. */
function versionOf(sqlite: Sqlite.Database, dataDir: string): number {
  const version = Number(sqlite.pragma("user_version", { simple: true }));
  const known = migrations().length;
  if (version <= known) return version;
  throw new RigError({
    code: "store",
    message: `The store in ${dataDir} was written by a newer Sidetone (format ${version}; this one reads up to ${known}).`,
    hint: "Upgrade Sidetone, or choose another folder with --data. The store has not been changed.",
  });
}
