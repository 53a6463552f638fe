// Sorts what did not pass by whose fault it is.
import { problemOf } from "../../compare/critical.ts";
import { ranItsCourse } from "../../compare/doubts.ts";
import { scopeOf } from "../../compare/scope.ts";
import type { Assessment, Outcome } from "../../model/assessment.ts";
import { groupBy } from "../../model/collections.ts";
import type { Comparison } from "../../model/comparison.ts";
import type { Disputed, Failure } from "../../model/improvement.ts";
import type { Pack } from "../../model/pack.ts";
import { isContested } from "../../model/review.ts";
import type { CallResult, RunResult } from "../../model/run.ts";
import { gatingPart, lastAttempt } from "../../model/run-verdict.ts";
import { count } from "../../model/wording.ts";
import type { ListedReview } from "../../ports/reviews.ts";

/** As for the undecided calls of a comparison. */
const MAX_BLIND_SHARE = 0.2;

type Ground = Pick<Failure, "requirement" | "critical" | "reason"> & Pick<Outcome, "cause">;

/** A check that the set-up kept from being decided, as when the agent's tools do not reach the world. */
function blindCheckOf({ checks }: Assessment) {
  return checks.find(({ outcome, cause, feedback }) => outcome === "inconclusive" && cause === "setup" && !feedback);
}

/** What a failed call fails on. */
function groundsOf({ verdict, checks, ending, cause, reason }: Assessment): Ground[] {
  if (verdict !== "failed") return [];
  const unmet = checks.filter(({ outcome, feedback }) => outcome === "failed" && !feedback);
  if (unmet.length > 0 && ending?.outcome !== "failed") return unmet;
  return [{ ...(ending ?? { cause, reason }), requirement: null, critical: false }, ...unmet];
}

/** Critical first, then the most frequent. Exploratory calls are left out. */
export function sortFailures(result: RunResult, disputes: Disputed[]): Failure[] {
  const { calls } = gatingPart(result);
  const byScenario = groupBy(calls, ({ key }) => key.scenario);
  const found = calls.flatMap((call) => failuresOf(call, result, disputes));
  return [...groupBy(found, ({ scenario, title, requirement, cause }) => [scenario, title, requirement, cause].join())]
    .map(([, same]) => ({
      ...same[0],
      holdout: result.run.pack.scenarios.some(({ id, holdout }) => holdout && id === same[0].scenario),
      callIds: same.flatMap(({ callIds }) => callIds),
      of: byScenario.get(same[0].scenario)?.length ?? 0,
    }))
    .sort((a, b) => Number(b.critical) - Number(a.critical) || b.callIds.length - a.callIds.length);
}

function failuresOf(call: CallResult, result: RunResult, disputes: Disputed[]): Omit<Failure, "holdout" | "of">[] {
  const assessment = lastAttempt(call)?.assessment;
  if (assessment?.verdict === "passed") return [];
  const { scenario } = call.key;
  const own = { scenario, callIds: [call.id] };
  if (assessment?.verdict !== "failed") {
    const { cause = "rig", reason = "The call was never made." } = assessment ?? {};
    // An agent cannot be asked to mend a call that it did not fail.
    const blamed = cause === "agent" ? "assessment" : cause;
    return [{ ...own, requirement: null, title: "No verdict was reached", critical: false, cause: blamed, reason }];
  }
  const blind = blindCheckOf(assessment);
  return groundsOf(assessment).map(({ requirement, critical, cause = "agent", reason }) => {
    const isDisputed = disputes.some((each) => each.scenario === scenario && each.requirement === requirement);
    return {
      ...{ ...own, requirement, critical },
      title: requirement ? problemOf(result, requirement) : "The agent did not see the call through",
      cause: isDisputed ? "disputed" : blind ? "setup" : cause,
      reason: blind ? `${reason} ${blind.reason}` : reason,
    };
  });
}

/**
 * What reviewers contest, on any channel and in any run of this pack. A dispute lapses once its requirement or
 * scenario has been edited, since that is how an upheld one is settled.
 */
export function disputedIn(reviews: ListedReview[], pack: Pack, packOf: (runId: string) => Pack | undefined) {
  const contested = reviews.filter(({ state, origin }) => isContested(state ?? undefined) && origin !== "imported");
  return [...groupBy(contested, ({ runId }) => runId)].flatMap(([runId, own]): Disputed[] => {
    const then = packOf(runId);
    if (then?.name !== pack.name) return [];
    const { scenarios, requirements } = scopeOf(then, pack);
    return own
      .filter(({ key }) => !scenarios.edited.includes(key.scenario))
      .flatMap((review) =>
        groundsOf(review.seen)
          .filter(({ requirement }) => requirement === (review.requirement ?? requirement))
          .filter(({ requirement }) => !requirements.edited.includes(requirement ?? ""))
          .map(({ requirement }) => ({ scenario: review.key.scenario, requirement })),
      );
  });
}

/** Why a comparison could be hiding anything, however its rates moved. */
export function blindnessOf({ boundaries, doubts }: Comparison): string | undefined {
  const blinding = doubts.filter(({ of }) => ["dead-channel", "unfinished", "undecided", "lost"].includes(of));
  return [...boundaries, ...blinding][0]?.detail;
}

/** Why nothing should be read into the failures of this run. */
export function setUpFaultIn(result: RunResult): string | undefined {
  const { calls } = gatingPart(result);
  for (const [channel, own] of groupBy(calls, ({ key }) => key.channel)) {
    if (own.some(ranItsCourse)) continue;
    return `No call on ${channel} ran its course. ${lastAttempt(own[0])?.log.ending.detail ?? ""}`.trim();
  }
  const assessments = calls.flatMap((call) => lastAttempt(call)?.assessment ?? []);
  const unsound = assessments.flatMap((each) =>
    each.verdict === "passed" ? [] : ((each.verdict === "failed" ? blindCheckOf(each) : each) ?? []),
  );
  if (unsound.length <= assessments.length * MAX_BLIND_SHARE) return undefined;
  return `${unsound.length} of ${count(assessments.length, "call")} could not be fully checked. ${unsound[0]?.reason}`;
}
