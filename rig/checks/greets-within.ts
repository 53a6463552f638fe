import { pausedMs } from "../measure/telephony.ts";
import { duration } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed } from "./check.ts";
import { instant } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { agentTurns, callerTurns, hasWords, pointAt, spanOf } from "./turns.ts";

export const greetsWithin: Check<"greetsWithin"> = ({ limitMs }, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("On text the agent cannot speak first.");
  const finding = timeGreeting(limitMs, call);
  const missed = agentTurns(call.hearing).find((turn) => !hasWords(turn) && !turn.readings && turn.startMs <= limitMs);
  if (finding.outcome !== "passed" && missed) return { relisten: spanOf(missed) };
  return confine(finding, 0, scope)[0] ?? notApplicable("The greeting is outside the part that this check covers.");
};

function timeGreeting(limitMs: number, call: Call): Finding {
  const { ending } = call.record;
  const turns = callerTurns(call.hearing);
  // A person who picks up speaks first, and the agent is right to wait for that.
  const hello =
    call.record.job.caller.callee && turns[0]?.index === 0 && turns[0].kind === "say" ? turns.shift() : undefined;
  const [opening] = turns;
  const greeting = agentTurns(call.hearing).find((turn) => hasWords(turn) && (!opening || turn.index < opening.index));
  const endMs = greeting?.startMs ?? opening?.startMs ?? ending.atMs;
  const startMs = Math.min(hello?.endMs ?? 0, endMs);
  const span = { startMs: startMs + pausedMs({ startMs, endMs }, call.record.events), endMs };
  const waitMs = endMs - span.startMs;
  const evidence = [greeting ? pointAt(greeting, span) : span];
  const [waited, limit] = [duration(waitMs), `the limit is ${duration(limitMs)}`];
  if (waitMs > limitMs) {
    const reason = greeting ? `The greeting came only after ${waited}` : `The caller heard no greeting in ${waited}`;
    const earlyMs = call.record.network?.earlyMediaMs;
    const early = earlyMs
      ? ` Audio came for ${duration(earlyMs)} before the answer, which many carriers do not play.`
      : "";
    return ranLate(span, limitMs, call, evidence) ?? failed(`${reason}; ${limit}.${early}`, evidence);
  }
  if (greeting) return { ...passed(`The greeting came after ${waited}.`, evidence), heldAt: instant(span.endMs) };
  if (!opening && ending.by === "agent") return failed("The agent hung up without a greeting.", evidence);
  return inconclusive("caller", `The caller waited only ${waited} for a greeting; ${limit}.`, evidence);
}
