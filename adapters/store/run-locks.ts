// Which runs are in use. Each lock is SQLite's own on an empty file, which the system releases however a process dies.
import { existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { RigError } from "../../rig/model/errors.ts";
import { DATABASE_FILE, type Database } from "./database.ts";
import { codeOf } from "./store-error.ts";

/** Several processes can hold a run to `read`. */
type Use = "read" | "write";

/** A connection that nothing refers to is closed by the garbage collector, and its lock goes with it. */
const holdings = new Set<Sqlite.Database[]>();

export class RunLocks {
  readonly #db: Database;
  readonly #folder: string;

  constructor(db: Database, dataDir: string, shelf: "locks" | "jobs" = "locks") {
    this.#db = db;
    this.#folder = join(dataDir, `${DATABASE_FILE}-${shelf}`);
  }

  /** All or none. It gives the way to release them. */
  take(runIds: string[], use: Use): () => void {
    const held: Sqlite.Database[] = [];
    holdings.add(held);
    const close = () => {
      holdings.delete(held);
      for (const lock of held) lock.close();
    };
    try {
      this.#alone(() => {
        mkdirSync(this.#folder, { recursive: true });
        for (const runId of runIds) held.push(this.#try(runId, use) ?? refuse(runId));
      });
    } catch (error) {
      close();
      throw error;
    }
    return () => {
      close();
      try {
        for (const runId of runIds) this.forget(runId);
      } catch {
        // A file that nobody holds is harmless, and the next prune clears it.
      }
    };
  }

  isInUse(runId: string): boolean {
    const file = join(this.#folder, runId);
    return existsSync(file) && this.#alone(() => existsSync(file) && !this.#try(runId, "write")?.close());
  }

  /** The runs that are in use, or were when a process was killed. */
  list(): string[] {
    return existsSync(this.#folder) ? readdirSync(this.#folder) : [];
  }

  forget(runId: string): void {
    this.#alone(() => this.isInUse(runId) || rmSync(join(this.#folder, runId), { force: true }));
  }

  /** Under the store's write lock, so that no file is removed between another process's opening and locking it. */
  #alone<T>(work: () => T): T {
    return this.#db.$client.transaction(work).immediate();
  }

  #try(runId: string, use: Use): Sqlite.Database | undefined {
    const lock = new Sqlite(join(this.#folder, runId), { timeout: 0 });
    try {
      lock.pragma("journal_mode = MEMORY");
      return lock.exec(use === "write" ? "BEGIN EXCLUSIVE" : "BEGIN; SELECT * FROM sqlite_schema");
    } catch (error) {
      lock.close();
      if (codeOf(error).startsWith("SQLITE_BUSY")) return undefined;
      throw error;
    }
  }
}

function refuse(runId: string): never {
  throw new RigError({
    code: "bad-input",
    message: `Run ${runId} is in use by another process.`,
    hint: "Wait for that to end, or stop it.",
  });
}
