import { messageOf, RigError } from "../../rig/model/errors.ts";

const UNHARMED = "What was stored is unharmed, and a run carries on with the same command and --resume.";

const FAULTS = [
  {
    codes: /^(ENOSPC|EDQUOT|EFBIG|SQLITE_FULL|SQLITE_IOERR_SHMSIZE)/,
    state: "has no room left on its disk",
    hint: `Free some space, or move the folder and name it with --data. ${UNHARMED}`,
  },
  {
    // SQLite reports a quota or a limit on file size as this.
    codes: /^SQLITE_IOERR_(WRITE|FSYNC|TRUNCATE)/,
    state: "could not be written: its disk is full, over a limit, or failing",
    hint: `Free some space, or move the folder and name it with --data. ${UNHARMED}`,
  },
  {
    codes: /^(SQLITE_CORRUPT|SQLITE_NOTADB)/,
    state: "is damaged",
    hint: "Restore the folder from a backup, move it aside to start afresh, or choose another with --data.",
  },
  {
    codes: /^(SQLITE_BUSY|SQLITE_LOCKED)/,
    state: "is locked by another process",
    hint: "Close the program that holds it, or choose another folder with --data.",
  },
  {
    codes: /^(EACCES|EPERM|EROFS|EEXIST|ENOTDIR|SQLITE_CANTOPEN|SQLITE_READONLY)/,
    state: "cannot be written",
    hint: "Make it a folder that you can write to, or choose another with --data.",
  },
];

export function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : "";
}

/** Gives a fault in `work` its cure. */
export function guarding<T>(dataDir: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw storeError(dataDir, error);
  }
}

/** A fault of the disk or the database, with its cure. */
export function storeError(dataDir: string, error: unknown): RigError {
  if (error instanceof RigError) return error;
  const fault = FAULTS.find(({ codes }) => codes.test(codeOf(error)));
  return new RigError(
    {
      code: "store",
      message: `The store in ${dataDir} ${fault?.state ?? "failed"} (${messageOf(error)}).`,
      hint: fault?.hint ?? "Check the folder and its disk, or choose another with --data.",
    },
    { cause: error },
  );
}
