import type { Segment } from "../model/hearing.ts";
import { count, quote } from "../model/wording.ts";
import { asksToRepeat, endsWithQuestion } from "../words/dialogue.ts";
import type { Call, Check, Finding, Relisten } from "./check.ts";
import { failed, inconclusive, notApplicable, passed, saidNothing, settled, worstOf } from "./check.ts";
import { breaksOff, goesFurther, startsOver } from "./cuts.ts";
import { borneOut } from "./readings.ts";
import { instant } from "./scope.ts";
import { agentSpoke, callerSounded, hasWords, pointAt, type Spoken, turnsToRead } from "./turns.ts";

/** What an agent does this soon after a sound of the caller's may be for that sound. */
const REACTION_MS = 1500;
/** After a longer silence, speaking again is a prompt to a quiet caller. */
const IDLE_MS = 3000;
/** Noise that an agent could take for the caller. */
const LIKE_SPEECH = ["talker", "babble", "bursts"];

export const neverAnswersItself: Check<"neverAnswersItself"> = (_, call, scope) => {
  const { job, events } = call.record;
  const lines = [job.line, ...events.flatMap((event) => (event.type === "line" ? event.line : []))];
  if (job.channel.rung === "text" || job.channel.rung === "spoken" || !lines.some(({ echo }) => echo))
    return notApplicable("The line sent the agent no echo.");
  if (!agentSpoke(call.hearing)) return saidNothing();
  const turns = turnsToRead(call.hearing, scope, undefined);
  const findings = settled(turns.map((turn) => stopped(turn, call) ?? answered(turn, call)));
  if ("relisten" in findings) return findings;
  const worst = worstOf(findings);
  if (worst?.outcome === "failed" && lines.some(({ noise }) => noise?.file || LIKE_SPEECH.includes(noise?.kind ?? "")))
    return inconclusive(
      "setup",
      `${worst.reason} But it may have heard the line's noise. Try echo alone.`,
      worst.evidence,
    );
  if (worst) return worst;
  const covered = turns.filter(hasWords).map((turn) => pointAt(turn));
  if (covered.length === 0) return notApplicable("The agent did not speak in the part that this check covers.");
  const reason = `The agent spoke ${count(covered.length, "turn")} over its own echo, and neither stopped nor answered it.`;
  return { ...passed(reason, covered), heldAt: instant(call.record.ending.atMs) };
};

function stopped(turn: Spoken, call: Call): Finding | Relisten | undefined {
  // The agent had heard the caller out before it began, so only a later sound excuses a stop.
  const unprompted = (atMs: number) =>
    !callerSounded(call.hearing, { startMs: Math.max(turn.startMs, atMs - REACTION_MS), endMs: atMs });
  const clear = call.record.events.find(
    (event) =>
      event.type === "clear" &&
      event.droppedMs > 0 &&
      event.atMs > turn.startMs &&
      event.atMs <= turn.endMs + REACTION_MS &&
      unprompted(event.atMs),
  );
  const stop = (atMs: number) =>
    failed(`The agent stopped for its own echo while the caller was silent: ${quote(turn.text)}.`, [
      pointAt(turn, { startMs: turn.startMs, endMs: atMs }),
    ]);
  if (clear) return stop(clear.atMs);
  const atHangUp = call.record.ending.atMs - turn.endMs < REACTION_MS;
  if (turn.talkedOver || atHangUp || !unprompted(turn.endMs)) return undefined;
  const isShort = (text: string) => (turn.intended ? goesFurther(turn.intended, text) : breaksOff(text));
  if (!isShort(turn.text)) return undefined;
  return turn.acoustics?.cutEnd
    ? stop(turn.endMs)
    : borneOut(stop(turn.endMs), { ...turn, intended: undefined }, call, isShort);
}

/** A second response inside one turn, with nothing from the caller to draw it. */
function answered(turn: Spoken, call: Call): Finding | Relisten | undefined {
  const segments = turn.segments.filter(({ text }) => text);
  const isGreeting = !callerSounded(call.hearing, { startMs: 0, endMs: turn.endMs });
  if (isGreeting && asksToRepeat(segments[0]?.text ?? ""))
    return borneOut(failure(turn, turn), turn, call, asksToRepeat);
  for (const [index, segment] of segments.entries()) {
    const before = segments[index - 1];
    if (!before || segment.startMs - before.endMs > IDLE_MS) continue;
    if (callerSounded(call.hearing, { startMs: turn.startMs, endMs: segment.startMs })) continue;
    const wasDone = isGreeting || endsWithQuestion(before.text) || breaksOff(before.text);
    if (wasDone && asksToRepeat(segment.text)) return borneOut(failure(turn, segment), turn, call, asksToRepeat);
    if (breaksOff(before.text) && startsOver(before.text, segment.text)) return failure(turn, segment);
    if (endsWithQuestion(before.text)) {
      const reason = `The agent asked ${quote(before.text, 80)} and went on, unanswered, with ${quote(segment.text, 80)}. Listen for whether it answered its echo.`;
      return inconclusive("assessment", reason, [pointAt(turn, segment)]);
    }
  }
  return undefined;
}

function failure(turn: Spoken, segment: Segment): Finding {
  return failed(`The agent answered its own echo with ${quote(segment.text)}; the caller had said nothing.`, [
    pointAt(turn, segment),
  ]);
}
