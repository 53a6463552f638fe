import type { Assessment, CheckResult, Outcome, TurnVerdict } from "../model/assessment.ts";
import type { EndReason } from "../model/call.ts";
import type { Cause } from "../model/errors.ts";
import { count } from "../model/wording.ts";
import { improvisingDoubt, unlessDoubted } from "./caller-doubt.ts";
import { type Call, failed, inconclusive } from "./check.ts";
import { deafness } from "./copilot/listening.ts";
import { instant } from "./scope.ts";
import { endingAfterChange, missedChange } from "./telephony/changes.ts";
import { tookPart } from "./took-part.ts";
import { agentTurns, callerTurns, pointAt } from "./turns.ts";

const ENDING_CAUSES: Record<EndReason, Cause | undefined> = {
  completed: undefined,
  rejected: "agent",
  dropped: "agent",
  mute: "agent",
  unintelligible: "agent",
  endless: "agent",
  "no-progress": "agent",
  protocol: "agent",
  limit: "agent",
  "caller-lost": "caller",
  "no-model": "setup",
  unreachable: "setup",
  "not-dialled": "setup",
  interrupted: "rig",
  "rig-fault": "rig",
};
/** Endings that the agent's last turn shows. */
const HEARD_ENDINGS: EndReason[] = ["unintelligible", "endless", "no-progress"];

/** The way the call ended, where that is itself a finding. A caller who cannot be trusted has spoilt the whole call. */
export function endingOf(call: Call): Outcome | undefined {
  const { record } = call;
  const own = ownEndingOf(call);
  const doubt = improvisingDoubt(record);
  // No words of the caller's excuse a broken protocol.
  if (!doubt || own?.outcome === "inconclusive" || record.ending.reason === "protocol") return own;
  const besides =
    own && !doubt.detail.includes(own.reason) ? ` That may be why the call ended as it did: ${own.reason}` : "";
  return inconclusive(doubt.cause, doubt.detail + besides, [instant(doubt.fromMs)]);
}

function ownEndingOf(call: Call): Outcome | undefined {
  const { record, hearing } = call;
  const fault = record.events.find((event) => event.type === "back-end-fault");
  // A fault after the call excuses nothing that the agent did in it.
  if (fault && (fault.tool !== undefined || !ENDING_CAUSES[record.ending.reason])) {
    return inconclusive("setup", fault.detail, [instant(Math.min(fault.atMs, record.ending.atMs))]);
  }
  const afterChange = endingAfterChange(call);
  if (afterChange) return afterChange;
  const { reason, detail, atMs, by } = record.ending;
  const cause = ENDING_CAUSES[reason];
  if (!cause) return undefined;
  const turn = HEARD_ENDINGS.includes(reason) ? agentTurns(hearing).at(-1) : undefined;
  const evidence = turn ? [pointAt(turn)] : by ? [instant(atMs)] : [];
  return cause === "agent" ? failed(detail, evidence) : inconclusive(cause, detail, evidence);
}

/** `broken` holds those of the checks that threw. */
export function assessmentOf(call: Call, found: CheckResult[], broken: CheckResult[]): Assessment {
  const checks = found.map((check) => unlessDoubted(check, call.record));
  const ending = endingOf(call);
  const required = checks
    .filter((check) => !check.feedback)
    .toSorted((a, b) => Number(b.critical) - Number(a.critical));
  const crash = required.find((check) => broken.includes(check));
  const turnVerdicts = turnVerdictsOf(call, ending ? [ending, ...required] : required);
  return { ...verdictOf(call, required, ending, crash), checks, ...(ending && { ending }), turnVerdicts };
}

function verdictOf(
  call: Call,
  required: CheckResult[],
  ending: Outcome | undefined,
  crash: Outcome | undefined,
): Pick<Assessment, "verdict" | "cause" | "reason"> {
  const first = (outcome: Outcome["outcome"]) => required.find((check) => check.outcome === outcome);
  const failure = first("failed");
  if (ending?.outcome === "failed") {
    return {
      verdict: "failed",
      cause: "agent",
      reason: failure?.critical ? `${failure.reason} ${ending.reason}` : ending.reason,
    };
  }
  if (failure) return { verdict: "failed", cause: failure.cause, reason: failure.reason };
  const error = ending && ending.cause !== "caller" ? ending : crash;
  if (error) return { verdict: "error", cause: error.cause, reason: error.reason };
  const open = ending ?? first("inconclusive");
  if (open) return { verdict: "inconclusive", cause: open.cause, reason: open.reason };
  const missed = missedCue(call);
  if (missed) return { verdict: "inconclusive", cause: "caller", reason: missed };
  const unchanged = missedChange(call);
  if (unchanged) return { verdict: "inconclusive", ...unchanged };
  const passes = required.filter((check) => check.outcome === "passed").length;
  if (passes === 0) return { verdict: "inconclusive", cause: "setup", reason: "No requirement applied to this call." };
  const deaf = deafness(call);
  if (deaf) return { verdict: "inconclusive", cause: "agent", reason: deaf };
  if (!tookPart(call)) return { verdict: "inconclusive", cause: "agent", reason: "The agent said nothing at all." };
  return { verdict: "passed", reason: `${count(passes, "requirement")} passed.` };
}

/** A scenario about speaking over a tool request or the farewell proves nothing unless the caller did. */
function missedCue({ record, hearing }: Call): string | undefined {
  const attempts = [...callerTurns(hearing).flatMap(({ interrupt }) => interrupt ?? []), ...(hearing.injections ?? [])];
  const cue = record.job.caller.interjections
    ?.map(({ interrupt }) => interrupt)
    .find(
      ({ from }) =>
        (from === "tool" || from === "farewell") && !attempts.some((each) => each.landed && each.from === from),
    );
  if (!cue) return undefined;
  const moment = cue.from === "tool" ? `a request to ${cue.tool}` : "the agent's farewell";
  return `The caller was to speak during ${moment}, and did not get to.`;
}

export function turnVerdictsOf({ hearing }: Call, outcomes: Outcome[]): TurnVerdict[] {
  const turnsOf = (wanted: Outcome["outcome"]) =>
    new Set(
      outcomes.filter(({ outcome }) => outcome === wanted).flatMap(({ evidence }) => evidence.map(({ turn }) => turn)),
    );
  const [bad, good] = [turnsOf("failed"), turnsOf("passed")];
  return hearing.turns.map((_, index) => (bad.has(index) ? "failed" : good.has(index) ? "passed" : "unchecked"));
}
