import { RigError } from "../rig/model/errors.ts";
import { count, list, quote } from "../rig/model/wording.ts";
import type { Pruned } from "../rig/ports/store.ts";
import { usingStore } from "./stored-runs.ts";

const HOUR_MS = 3_600_000;
const UNIT_MS = { h: HOUR_MS, d: 24 * HOUR_MS, w: 7 * 24 * HOUR_MS };

/** `30d`, `12 hours`, `8w`. */
export function ageMsOf(text: string): number {
  const [, amount, unit] = /^(\d{1,5}(?:\.\d+)?) ?(h|hours?|d|days?|w|weeks?)$/.exec(text.trim().toLowerCase()) ?? [];
  if (unit) return Number(amount) * UNIT_MS[unit[0] as keyof typeof UNIT_MS];
  throw new RigError({
    code: "bad-input",
    message: `${quote(text)} is not an age.`,
    hint: "Give hours, days or weeks, such as 12h, 30d or 8w.",
  });
}

/** Removes the audio and pcaps of older runs, and the files that a kill left. */
export function pruneAudio(data: string | undefined, olderThanMs: number, dryRun = false): Pruned {
  const now = new Date();
  const before = new Date(now.getTime() - olderThanMs).toISOString();
  return usingStore(data, (store) => store.prune({ before, at: now.toISOString(), dryRun }));
}

export function describePruned({ runs, calls, orphans, bytes, kept }: Pruned, dryRun = false): string {
  const gone = [
    calls > 0 && `the audio of ${count(calls, "call")} in ${count(runs, "run")}`,
    orphans > 0 && `${count(orphans, "file")} that a kill left`,
  ].filter((each) => each !== false);
  const spared = [
    kept.baselines > 0 && count(kept.baselines, "baseline"),
    kept.liveRuns > 0 && `${count(kept.liveRuns, "run")} in use`,
    kept.disputedCalls > 0 && count(kept.disputedCalls, "disputed or flagged call"),
  ].filter((each) => each !== false);
  const removed = `${dryRun ? "Would remove" : "Removed"} ${list(gone)}: ${(bytes / 1e6).toFixed(1)} MB.`;
  return `${gone.length > 0 ? removed : "There is nothing to remove."}${spared.length > 0 ? ` Kept: ${list(spared)}.` : ""}`;
}
