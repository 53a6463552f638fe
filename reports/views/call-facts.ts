import type { Rung } from "../../rig/model/agent.ts";
import type { CallVerdict, Outcome } from "../../rig/model/assessment.ts";
import type { CallKey } from "../../rig/model/call.ts";
import { CLEAN_LINE } from "../../rig/model/line.ts";
import type { Attempt, RunResult } from "../../rig/model/run.ts";
import { lastAttempt } from "../../rig/model/run-verdict.ts";

/** A call's verdict, with a call that never finished told apart from other errors. */
export type Status = CallVerdict | "never-run";

/** Worst first. */
export const STATUSES: readonly Status[] = ["failed", "error", "inconclusive", "never-run", "passed"];

/** The order of a run's calls, for a stable sort. */
export function failuresFirst(a: { status: Status; critical: boolean }, b: typeof a): number {
  return Number(b.critical) - Number(a.critical) || STATUSES.indexOf(a.status) - STATUSES.indexOf(b.status);
}

/** A call with the attempt that counts. */
export interface FinishedCall extends Attempt {
  id: string;
  key: CallKey;
  rung: Rung;
}

export function finishedCalls({ calls }: RunResult): FinishedCall[] {
  return calls.flatMap((call) => {
    const attempt = lastAttempt(call);
    return attempt ? [{ ...attempt, id: call.id, key: call.key, rung: attempt.log.job.channel.rung }] : [];
  });
}

export function hasCriticalFailure({ assessment }: Attempt): boolean {
  return assessment.checks.some((check) => check.critical && !check.feedback && check.outcome === "failed");
}

/** "calm, noisy, repeat 2", leaving out whatever is the default. */
export function variantOf({ style, line, repeat }: Omit<CallKey, "scenario" | "channel">): string {
  return [style !== "calm" && style, line !== CLEAN_LINE && line, repeat > 1 && `repeat ${repeat}`]
    .filter(Boolean)
    .join(", ");
}

/** "order-shipped on sip (hurried)". */
export function callLabel(key: CallKey): string {
  const variant = variantOf(key);
  return `${key.scenario} on ${key.channel}${variant && ` (${variant})`}`;
}

/** Where an outcome is anchored: its first evidence. */
export function anchorOf(outcome: Outcome | undefined): { turn?: number; atMs?: number } {
  const first = outcome?.evidence[0];
  return { turn: first?.turn, atMs: first?.startMs };
}
