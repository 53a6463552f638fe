import type { CallVerdict } from "./assessment.ts";
import type { Scenario } from "./pack.ts";
import { MIN_REPLAYED_TURNS } from "./replay.ts";
import type { Attempt, CallResult, Run, RunResult } from "./run.ts";

export function lastAttempt(call: CallResult): Attempt | undefined {
  return call.attempts.at(-1);
}

/** A failure that showed before the rig hung up stands, so that no run is improved by stopping it. */
export function wasCutShort({ log, assessment }: Attempt): boolean {
  return log.ending.reason === "interrupted" && assessment.verdict !== "failed";
}

/** A call that never finished is an error, so that it cannot count as a pass. */
export function callVerdict(call: CallResult): CallVerdict {
  return lastAttempt(call)?.assessment.verdict ?? "error";
}

export function runVerdict(verdicts: CallVerdict[]): CallVerdict {
  if (verdicts.includes("failed")) return "failed";
  if (verdicts.every((verdict) => verdict === "error")) return "error";
  return verdicts.every((verdict) => verdict === "passed") ? "passed" : "inconclusive";
}

/** The kinds of scenario that are reported apart. */
export type Apart = "holdout" | "exploratory";

export function apartOf(scenario: Scenario | undefined): Apart | undefined {
  if (scenario?.exploratory) return "exploratory";
  return scenario?.holdout && "holdout";
}

/** The run with only the calls of these kinds of scenario. `undefined` is the ordinary kind. */
export function partOf(result: RunResult, ...kinds: (Apart | undefined)[]): RunResult {
  const kindOf = new Map(result.run.pack.scenarios.map((scenario) => [scenario.id, apartOf(scenario)]));
  return { ...result, calls: result.calls.filter(({ key }) => kinds.includes(kindOf.get(key.scenario))) };
}

/** The run without its exploratory calls. */
export function gatingPart(result: RunResult): RunResult {
  return partOf(result, undefined, "holdout");
}

/** Exploratory calls have no say in it, so a run of nothing else is inconclusive. */
export function verdictOfRun(result: RunResult): CallVerdict {
  const { calls } = gatingPart(result);
  if (calls.length === 0 && result.calls.length > 0) return "inconclusive";
  const verdict = runVerdict(calls.map(callVerdict));
  return result.run.replay ? replayVerdict(verdict, replayedTurns(result)) : verdict;
}

export function replayedTurns({ calls }: RunResult): number {
  const turns = calls.flatMap((call) => lastAttempt(call)?.assessment.replay ?? []);
  return turns.filter(({ outcome }) => outcome !== "skipped").length;
}

export function replayVerdict(ofCalls: CallVerdict, turns: number): CallVerdict {
  return ofCalls === "passed" && turns < MIN_REPLAYED_TURNS ? "inconclusive" : ofCalls;
}

/** When it was last resumed, or had verdicts moved. A comparison from before then is of other calls or verdicts. */
export function lastAmendedAt({ resumedAt = [], reassessments = [] }: Run): string | undefined {
  const moved = reassessments.filter(({ moves, replaced }) => moves.length > 0 || replaced);
  return [...resumedAt, ...moved.map(({ at }) => at)].sort().at(-1);
}
