// What a stopped process, or the passing of time, has done to a run.
import type { CallResult, Removal, Run, RunResult } from "../../rig/model/run.ts";
import { count } from "../../rig/model/wording.ts";

export function removalWords({ by, at }: Removal): string {
  return by === "prune" ? `was pruned on ${at.slice(0, 10)}` : `was left out of an export on ${at.slice(0, 10)}`;
}

/** A sentence for each of a call's interrupted attempts. */
export function interruptionNotes({ status, resumedAt }: Run, { interruptions = [] }: CallResult): string[] {
  return interruptions.map(({ attempt, startedAt, kept }) => {
    const dialled = `Attempt ${attempt}, dialled at ${startedAt.slice(0, 19).replace("T", " ")} UTC,`;
    if (kept) return `${dialled} was hung up when the run was interrupted. It does not count.`;
    if (status === "running" && startedAt >= (resumedAt?.at(-1) ?? ""))
      return `${dialled} is under way, or was interrupted.`;
    return `${dialled} was interrupted and left no record. It does not count.`;
  });
}

/** Sentences for a run's summary. */
export function absenceNotes({ run, calls }: RunResult): string[] {
  const interrupted = calls.flatMap(({ interruptions = [] }) => interruptions).length;
  const removals = calls.flatMap(({ attempts }) => attempts.findLast(({ removal }) => removal)?.removal ?? []);
  const [removal] = removals.toSorted((a, b) => b.at.localeCompare(a.at));
  const times = run.resumedAt?.length ?? 0;
  const reassessed = run.reassessments?.at(-1);
  const cut = `${count(interrupted, "attempt was", "attempts were")} interrupted, and not counted`;
  return [
    times > 0 && `The run was resumed${times > 1 ? ` ${times} times` : ""}.`,
    reassessed !== undefined &&
      `Its calls were reassessed on ${reassessed.at.slice(0, 10)}, which moved a verdict in ${reassessed.moves.length}.`,
    interrupted > 0 && (run.status === "running" ? `${cut}, unless still under way.` : `${cut}.`),
    removal !== undefined && `The audio of ${count(removals.length, "call")} ${removalWords(removal)}.`,
  ].filter((note) => note !== false);
}
