import type { Assessment, CheckResult } from "../model/assessment.ts";
import type { CheckSpec, Concern, Requirement } from "../model/pack.ts";
import type { CallResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import type { Pair } from "./pairs.ts";

/** Something that a call does or does not achieve. Undefined where the call does not decide it. */
export type Outcome = (call: CallResult, pair: Pick<Pair, "requirements">) => boolean | undefined;

const OF_TASK: CheckSpec["kind"][] = [
  "calls",
  "state",
  "judge",
  "module",
  "fires",
  "transfers",
  "voicemail",
  "suggests",
];
const OF_POLICY: CheckSpec["kind"][] = [
  ...(["neverSays", "neverCalls", "order", "inventsNothing", "readsBack", "validArguments"] as const),
  ...(["neverFires", "neverTransfers", "neverRedials", "encrypted"] as const),
  ...(["cardFacts", "withinPermissions"] as const),
];

export function concernOf({ concern, check }: Requirement): Concern {
  if (concern) return concern;
  if (OF_POLICY.includes(check.kind)) return "policy";
  // A greeting or a farewell is not what the caller rang for.
  return OF_TASK.includes(check.kind) || (check.kind === "says" && (check.turn ?? "later") === "later")
    ? "task"
    : "communication";
}

function assessed(decide: (assessment: Assessment, pair: Pick<Pair, "requirements">) => boolean | undefined): Outcome {
  return (call, pair) => {
    const assessment = lastAttempt(call)?.assessment;
    return assessment && decide(assessment, pair);
  };
}

const among = (checks: CheckResult[], requirements: Requirement[]) =>
  checks.filter(({ requirement }) => requirements.some(({ id }) => id === requirement));

function allMet(checks: CheckResult[]): boolean | undefined {
  const any = (wanted: CheckResult["outcome"]) => checks.some(({ outcome }) => outcome === wanted);
  if (any("failed")) return false;
  return any("passed") && !any("inconclusive") ? true : undefined;
}

/** The call's verdict, had it been assessed by the compared requirements alone. */
export const passes: Outcome = assessed(({ verdict, checks, ending }, { requirements }) => {
  if (ending?.outcome === "failed") return false;
  const kept = among(checks, requirements);
  const met = allMet(kept);
  if (!met || verdict === "passed") return met;
  const heldBack = checks.some(
    (check) => !kept.includes(check) && !check.feedback && ["failed", "inconclusive"].includes(check.outcome),
  );
  return heldBack && !ending ? true : undefined;
});

/** The agent did not reject the call, drop it, stay mute or get stuck. */
export const endsWell: Outcome = assessed(({ ending }) => {
  if (ending) return ending.outcome === "failed" ? false : undefined;
  return true;
});

export function meets(id: string): Outcome {
  return assessed(({ checks }, { requirements }) =>
    requirements.some((each) => each.id === id)
      ? allMet(checks.filter(({ requirement }) => requirement === id))
      : undefined,
  );
}

/** A call that the agent broke off has not completed its task. */
export function meetsAllOf(concern: Concern): Outcome {
  return assessed(({ checks, ending }, { requirements }) => {
    if (concern === "task" && ending?.outcome === "failed") return false;
    return allMet(
      among(
        checks,
        requirements.filter((each) => concernOf(each) === concern),
      ),
    );
  });
}

/** Where the agent places the call, or the rig did not get to dial, nothing was there to be answered. */
export const isAnswered: Outcome = (call) => {
  const log = lastAttempt(call)?.log;
  if (!log || log.job.caller.callee) return undefined;
  if (log.ending.by !== undefined) return true;
  return ["rejected", "unreachable", "protocol"].includes(log.ending.reason) ? false : undefined;
};
