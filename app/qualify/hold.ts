import { systemClock } from "../../adapters/clock/system-clock.ts";
import type { Trial } from "../../rig/gate/gate.ts";
import { RigError } from "../../rig/model/errors.ts";
import { estimateOf } from "../../rig/runs/estimate.ts";
import { type Need, shareOfBudget } from "../../rig/workflows/share-budget.ts";
import { type Checked, plannedIn } from "../check-change.ts";
import { historyOf } from "../cli/forecast.ts";
import type { Part, PreparedProject } from "./prepare.ts";

/** So that a very short run beside a long one has room to be slower than last time. */
const LEAST_RUN_MS = 30_000;

function needOf({ check, options }: Part): Need {
  const { arms } = check;
  const history = historyOf(check, options.data);
  const { lengthMs } = estimateOf({ arms, history, concurrency: arms[0].run.concurrency });
  return { plannedCalls: plannedIn(arms), likelyMs: Math.max(LEAST_RUN_MS, lengthMs) };
}

/** Holds the runs in turn, and passes on what each leaves of its share. One that breaks down does not stop the others. */
export async function holdProject(
  { parts, budget }: PreparedProject,
  hold: (part: Part) => Promise<Checked>,
  signal: AbortSignal,
): Promise<Trial[]> {
  const startMs = systemClock.nowMs();
  const needs = parts.map(needOf);
  const trials: Trial[] = [];
  let { calls } = budget;
  for (const [index, { options, check }] of parts.entries()) {
    const [{ run }] = check.arms;
    const lengthMs = budget.lengthMs && budget.lengthMs - (systemClock.nowMs() - startMs);
    if (signal.aborted || (lengthMs !== undefined && lengthMs <= 0)) {
      const why = signal.aborted ? "The qualification was stopped" : "The budget's minutes ran out";
      trials.push({ run, trouble: `${why} before it started. --resume makes the rest.` });
      continue;
    }
    // All were prepared together, and this one may have waited long for its turn.
    const startedAt = new Date().toISOString();
    for (const arm of check.arms) if (!arm.earlier) arm.run.startedAt = startedAt;
    const share = shareOfBudget({ calls, lengthMs }, needs[index] as Need, needs.slice(index + 1));
    try {
      const { result, attempts } = await hold({ options, check: { ...check, budget: share } });
      calls -= attempts;
      trials.push(result);
    } catch (error) {
      if (!(error instanceof RigError)) throw error;
      calls -= share.calls;
      trials.push({ run, trouble: `${error.message} ${error.hint ?? ""}`.trim() });
    }
  }
  return trials;
}
