import type { CallVerdict } from "./assessment.ts";
import type { Attempt, CallResult } from "./run.ts";

export function lastAttempt(call: CallResult): Attempt | undefined {
  return call.attempts.at(-1);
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
