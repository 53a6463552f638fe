import { pausesOf } from "../measure/pace.ts";
import type { Span } from "../model/call.ts";
import { duration, quote } from "../model/wording.ts";
import type { Call, Check, Finding } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing, worstOf } from "./check.ts";
import { instant, sideOf } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { agentSpoke, hasWords, mayBeWaiting, pointAt, type Spoken, turnsToRead, wordsBefore } from "./turns.ts";

export const pausesUnder: Check<"pausesUnder"> = ({ limitMs }, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no pauses.");
  if (!agentSpoke(call.hearing)) return saidNothing();
  const turns = turnsToRead(call.hearing, scope, undefined).filter(hasWords);
  if (turns.length === 0) return notApplicable("The agent did not speak in the part that this check covers.");
  const pauses = turns.flatMap((turn) =>
    pausesOf(turn, call.record.events).flatMap((pause) => (sideOf(pause, scope) === "out" ? [] : { turn, pause })),
  );
  const findings = pauses.flatMap(({ turn, pause }) => {
    const finding = judge(pause, turn, limitMs, call);
    return finding ? confine(finding, pause.startMs, scope) : [];
  });
  const dead = pauses.filter(({ turn, pause }) => !mayBeWaiting(pause, turn, call.hearing));
  const longestMs = Math.max(0, ...dead.map(({ pause }) => pause.endMs - pause.startMs));
  const reason =
    longestMs > 0 ? `The longest pause in a turn lasted ${duration(longestMs)}.` : "No turn had dead air in it.";
  const covered = turns.map((turn) => pointAt(turn));
  return worstOf(findings) ?? { ...passed(reason, covered), heldAt: instant(call.record.ending.atMs) };
};

function judge(pause: Span, turn: Spoken, limitMs: number, call: Call): Finding | undefined {
  const evidence = [pointAt(turn, pause)];
  const late = ranLate(pause, limitMs, call, evidence, "agent");
  const lengthMs = pause.endMs - pause.startMs;
  if (late || lengthMs <= limitMs) return late;
  const reason = `The agent went silent for ${duration(lengthMs)} after ${quote(wordsBefore(pause, turn), 80)}; the limit is ${duration(limitMs)}.`;
  if (mayBeWaiting(pause, turn, call.hearing))
    return inconclusive("caller", `${reason} But it may have been waiting for the caller.`, evidence);
  return failed(reason, evidence);
}
