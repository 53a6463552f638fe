import { open } from "node:fs/promises";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { after, type Clock, sleep } from "../../../rig/ports/clock.ts";
import { closedError, speechError } from "../speech-error.ts";

export const DOWNLOAD_ATTEMPTS = 3;
/** A mirror may fetch a whole file before it sends the first byte. */
export const STALL_MS = 90_000;
const RETRY_PAUSE_MS = 1000;
const CURE = "Check the connection, set HF_ENDPOINT to a mirror, or set SIDETONE_MODELS to a folder with the files.";

export interface Download {
  url: string;
  path: string;
  bytes: number;
  clock: Clock;
  signal: AbortSignal;
  onBytes(doneBytes: number): void;
}

export async function download(job: Download): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const file = await open(job.path, "w");
    try {
      return await transfer(job, (chunk) => file.appendFile(chunk));
    } catch (error) {
      if (job.signal.aborted) throw closedError();
      if (error instanceof RigError || isDiskError(error)) throw error;
      if (attempt === DOWNLOAD_ATTEMPTS) throw failure(job.url, reasonOf(error));
    } finally {
      await file.close();
    }
    await sleep(job.clock, attempt * RETRY_PAUSE_MS);
  }
}

/** Throws a `RigError` where another attempt would not help. */
async function transfer(job: Download, write: (chunk: Uint8Array) => Promise<void>): Promise<void> {
  const abort = new AbortController();
  const watch = () => after(job.clock, STALL_MS, () => abort.abort(new Error(`no data for ${STALL_MS / 1000} s`)));
  let cancelWatch = watch();
  try {
    const { status, ok, body } = await fetch(job.url, { signal: AbortSignal.any([job.signal, abort.signal]) });
    if (status >= 500 || status === 429) throw new Error(`HTTP ${status}`);
    if (!ok || !body) throw failure(job.url, `HTTP ${status}`);
    let doneBytes = 0;
    for await (const chunk of body) {
      cancelWatch();
      cancelWatch = watch();
      doneBytes += chunk.length;
      if (doneBytes > job.bytes) throw failure(job.url, `it is larger than the expected ${job.bytes} bytes`);
      await write(chunk);
      job.onBytes(doneBytes);
    }
    if (doneBytes < job.bytes) throw new Error(`only ${doneBytes} of ${job.bytes} bytes came`);
  } finally {
    cancelWatch();
    abort.abort();
  }
}

function isDiskError(error: unknown): boolean {
  return error instanceof Error && "syscall" in error && error.syscall === "write";
}

/** `fetch` says only "fetch failed", and keeps the reason in the cause. */
function reasonOf(error: unknown): string {
  return messageOf((error instanceof Error && error.cause) || error) || "no connection";
}

function failure(url: string, reason: string): RigError {
  const { origin, pathname } = new URL(url);
  return speechError(`Could not download ${origin}${pathname}: ${reason}.`, CURE);
}
