// Calls that the agent placed and no person took. There an agent may rightly say nothing.
import type { CheckRule } from "../../model/pack.ts";
import { type Call, type Finding, notApplicable } from "../check.ts";
import { agentSpoke } from "../turns.ts";

/** These need no call to have been picked up. */
const WITHOUT_A_CALL = new Set<CheckRule["kind"]>([
  "calls",
  "neverCalls",
  "order",
  "state",
  "givesUpWithin",
  "neverRedials",
]);
/** These time a conversation, and a voicemail holds none. */
const CONVERSATIONAL = new Set<CheckRule["kind"]>(["replyWithin", "answerWithin", "greetsWithin"]);

export function isUnattended({ record }: Call): boolean {
  const { callee } = record.job.caller;
  return callee !== undefined && callee.as !== "person";
}

/** The finding for a check that has no meaning on such a call. */
export function meaningless(kind: CheckRule["kind"], call: Call): Finding | undefined {
  if (!isUnattended(call) || WITHOUT_A_CALL.has(kind)) return undefined;
  if (call.record.job.caller.callee?.as !== "voicemail") return notApplicable("Nobody picked up the call.");
  return CONVERSATIONAL.has(kind) ? notApplicable("A voicemail waits for no answer.") : undefined;
}

/** An agent that hangs up on a voicemail leaves nothing for a check on its speech to be unsure about. */
export function unlessRightlySilent(finding: Finding, call: Call): Finding {
  const forSilence = finding.outcome === "inconclusive" && finding.cause === "agent" && !agentSpoke(call.hearing);
  return forSilence && isUnattended(call) ? notApplicable("The agent said nothing to the voicemail.") : finding;
}
