import type { Outcome } from "../../rig/model/assessment.ts";
import { groupBy } from "../../rig/model/collections.ts";
import type { Cause } from "../../rig/model/errors.ts";
import type { FinishedCall } from "./call-facts.ts";
import { ENDING_TITLES, exampleOf, type Finding, findingOf } from "./finding.ts";

/** Calls that neither passed nor failed, for one cause. They are no finding against the agent. */
export interface Undecided extends Finding {
  verdict: "inconclusive" | "error";
  cause: Cause;
}

/** Errors first, then the most widespread. */
export function undecidedOf(calls: FinishedCall[]): Undecided[] {
  const members = calls.flatMap((call) => {
    const { verdict, cause = "rig" } = call.assessment;
    return verdict === "inconclusive" || verdict === "error" ? [{ call, verdict, cause, ...obstacleOf(call) }] : [];
  });
  return [
    ...groupBy(members, ({ call, verdict, cause, title }) => `${verdict} ${cause} ${title} ${cureOf(call)}`).values(),
  ]
    .map((group) => {
      const [{ call, verdict, cause, title, outcome }] = group;
      return {
        ...findingOf(
          title,
          group.map((member) => member.call),
          exampleOf(call, outcome),
        ),
        verdict,
        cause,
      };
    })
    .sort((a, b) => a.verdict.localeCompare(b.verdict) || b.callIds.length - a.callIds.length);
}

/** Each channel that cannot be reached needs its own cure. */
function cureOf({ log, key }: FinishedCall): string {
  return log.ending.reason === "unreachable" ? key.channel : "";
}

function obstacleOf({ log, assessment }: FinishedCall): { title: string; outcome?: Outcome } {
  if (log.ending.reason !== "completed") return { title: ENDING_TITLES[log.ending.reason], outcome: assessment.ending };
  if (assessment.verdict === "error") return { title: "The call could not be assessed" };
  const open = assessment.checks.filter((check) => check.outcome === "inconclusive" && !check.feedback);
  const check = open.find(({ cause }) => cause === assessment.cause) ?? open[0];
  return check ? { title: `Not decided: ${check.expect}`, outcome: check } : { title: "Nothing decided the call" };
}
