import { isKnown } from "../compare/cells.ts";
import { type CompareOptions, compare } from "../compare/compare.ts";
import { followUp, keysFor, type Repeats } from "../compare/follow-up.ts";
import { repeatsToNameRungs } from "../compare/rung-repeats.ts";
import { sum } from "../model/collections.ts";
import type { RunResult } from "../model/run.ts";
import { gatingPart } from "../model/run-verdict.ts";
import type { Clock } from "../ports/clock.ts";
import type { Course } from "../runs/execute.ts";
import { MAX_CALLS } from "../runs/plan.ts";

const LEAST_SPARE_CALLS = 60;

export interface Budget {
  /** Attempts on all sides, with those of the screen. */
  calls: number;
  lengthMs?: number;
}

export interface Screening extends CompareOptions {
  /** A stored run; or `live`, when it is the second of the runs that are held; or none. */
  baseline?: RunResult | "live";
  budget: Budget;
  /** The calls that were planned on all sides, or that a resumed run has spent. */
  plannedCalls: number;
  retriesInconclusive?: boolean;
  /** What else the budget may be spent on, once nothing has regressed and no suspect is left. */
  lastly?(candidate: RunResult, calls: number): Repeats[];
}

/** As many calls again as the screen, and enough to confirm one suspect. */
export function defaultBudget(plannedCalls: number): number {
  return Math.min(MAX_CALLS, plannedCalls + Math.max(LEAST_SPARE_CALLS, plannedCalls));
}

/** What runs have taken of a budget. A call that is yet to be made takes one. */
export function attemptsIn(results: RunResult[]): number {
  return sum(results, ({ calls }) => sum(calls, ({ attempts }) => Math.max(1, attempts.length)));
}

/** Screens with the planned calls, then spends what the budget leaves on whatever they did not settle. */
export function screeningCourse(screening: Screening, clock: Clock): Course {
  const { baseline, budget, known = [] } = screening;
  const startMs = clock.nowMs();
  let spent = screening.plannedCalls;

  function next(candidate: RunResult, live: RunResult | undefined, calls: number): Repeats[] {
    const before = baseline === "live" ? live : baseline;
    const analysis = before && compare(before, candidate, screening);
    const round = analysis
      ? followUp(analysis, candidate, { calls, isLive: baseline === "live" })
      : repeatsToNameRungs(gatingPart(candidate), calls, (cell) => !isKnown(known, cell));
    if (round.length > 0 || analysis?.comparison.verdict === "regressed") return round;
    return screening.lastly?.(candidate, calls) ?? [];
  }

  return {
    limitMs: budget.lengthMs,
    retries(_job, { cause }) {
      // A missing judge or an unseen world will be missing next time too.
      if (!screening.retriesInconclusive || cause === "setup" || spent >= budget.calls) return false;
      spent++;
      return true;
    },
    more(results) {
      const [candidate, live] = results as [RunResult, ...RunResult[]];
      spent = attemptsIn(results);
      const elapsedMs = clock.nowMs() - startMs;
      const inTime =
        budget.lengthMs === undefined ? budget.calls : (spent * (budget.lengthMs - elapsedMs)) / (elapsedMs || 1);
      const round = next(candidate, live, Math.floor(Math.min(budget.calls - spent, inTime)));
      const matching = round.flatMap((each) => (each.baseline ? [{ ...each, cell: each.baseline }] : []));
      const further = [keysFor(round, candidate), ...(live ? [keysFor(matching, live)] : [])];
      spent += further.flat().length;
      return further;
    },
  };
}
