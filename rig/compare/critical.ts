import type { Rung } from "../model/agent.ts";
import type { CheckResult } from "../model/assessment.ts";
import { distinct, groupBy } from "../model/collections.ts";
import type { KnownFailure, Movement } from "../model/comparison.ts";
import type { CallResult, RunResult } from "../model/run.ts";
import { gatingPart } from "../model/run-verdict.ts";
import { count } from "../model/wording.ts";
import { cellId, cellOf, isKnown, lowestOf } from "./cells.ts";

interface Failure {
  call: CallResult;
  check: CheckResult;
  rung: Rung;
}

/** In any attempt, since a failure of the agent stands whichever attempt showed it. */
export function failuresIn(calls: CallResult[]): Failure[] {
  return calls.flatMap((call) =>
    call.attempts.flatMap(({ assessment, log }) =>
      assessment.checks
        .filter(({ outcome, feedback }) => outcome === "failed" && !feedback)
        .map((check) => ({ call, check, rung: log.job.channel.rung })),
    ),
  );
}

/**
 * The critical requirements that failed where the baseline never failed them. One call is enough, and so these stand
 * outside the statistics, the scope and the boundaries.
 */
export function newCriticalFailures(
  baseline: RunResult,
  candidate: RunResult,
  channels: Map<string, string>,
  known: KnownFailure[],
): Movement[] {
  if (!candidate.run.pack.requirements.some(({ critical }) => critical)) return [];
  const ran = new Set(baseline.calls.map(({ key }) => cellId(key)));
  const old = new Set(
    failuresIn(baseline.calls).flatMap(({ call: { key }, check }) => [
      check.requirement + cellId(key),
      JSON.stringify([check.requirement, key.scenario, key.channel]),
    ]),
  );
  const fresh = failuresIn(gatingPart(candidate).calls).filter(
    ({ call: { key }, check: { critical, requirement } }) => {
      if (!critical || isKnown(known, key, requirement)) return false;
      const channel = channels.get(key.channel);
      const id = cellId({ ...key, channel: channel ?? "" });
      // In a style or on a line that the baseline did not run, the same scenario and channel stand in.
      return !old.has(ran.has(id) ? requirement + id : JSON.stringify([requirement, key.scenario, channel]));
    },
  );
  return [...groupBy(fresh, ({ check }) => check.requirement)].map(([id, failures]) => {
    const rungs = lowestOf(failures.map(({ rung }) => rung));
    const { call, check } = failures.find(({ rung }) => rungs.includes(rung)) ?? failures[0];
    const cells = [...groupBy(failures, ({ call }) => cellId(call.key)).values()].map(([{ call }]) => cellOf(call.key));
    const calls = count(distinct(failures.map(({ call }) => call.id)).length, "call");
    return {
      change: "regressed",
      of: "critical",
      title: problemOf(candidate, id),
      detail: `It failed in ${calls} where the baseline never did. ${check.reason}`,
      requirements: [id],
      cells,
      channels: distinct(cells.map(({ channel }) => channel)),
      rungs,
      clues: [],
      callId: call.id,
    };
  });
}

export function problemOf({ run }: RunResult, id: string): string {
  const requirement = run.pack.requirements.find((each) => each.id === id);
  return requirement?.problem ?? `Not met: ${requirement?.expect ?? id}`;
}
