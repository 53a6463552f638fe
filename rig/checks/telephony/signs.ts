// What an agent's turns show about whether it can hear the caller.
import { type EventOf, eventsOf, pausedMs } from "../../measure/telephony.ts";
import type { Evidence } from "../../model/assessment.ts";
import type { Span } from "../../model/call.ts";
import { duration, quote } from "../../model/wording.ts";
import { asksToRepeat, saysGoodbye } from "../../words/dialogue.ts";
import { similarity } from "../../words/match.ts";
import { addsNothing, missesTheCaller } from "../../words/reprompts.ts";
import type { Call } from "../check.ts";
import { type Asked, agentTurns, callerTurns, hasWords, pointAt, type Spoken, segmentsOf } from "../turns.ts";
import { BREAK_MS, beatIn } from "./beat.ts";

/** An answer that takes longer than this, and than twice the agent's usual time, may be an idle timer's. */
const PROMPT_MS = 4000;
const EARLY_MS = 400;
const SAME_WORDS = 0.9;

export interface Sign {
  /** `untried`: the caller said nothing that called for an answer. */
  is: "hears" | "unsure" | "deaf" | "silent" | "untried";
  /** A sentence. */
  why: string;
  evidence: Evidence[];
  /** It `hears` only because it spoke at the right time, as a timer also can. */
  byTiming?: boolean;
  /** A farewell that answered the caller's. It counts only where nothing else tells. */
  partsInTime?: boolean;
}

type Changes = EventOf<"change">[];

/** Looks from one group of changes to the next. */
export function signOfHearing(group: Changes, next: Changes | undefined, call: Call): Sign {
  const span = { startMs: group.at(-1)?.atMs ?? 0, endMs: next?.[0]?.atMs ?? Number.POSITIVE_INFINITY };
  return signDuring(span, group.at(-1)?.endMs ?? 0, call);
}

/** An idle timer may have been started again at `changedAtMs`. */
export function signDuring({ startMs: fromMs, endMs: untilMs }: Span, changedAtMs: number, call: Call): Sign {
  // Keys can arrive by signalling, and so show nothing about audio.
  const spoken = callerTurns(call.hearing).filter(
    ({ startMs, kind }) => startMs >= fromMs && startMs < untilMs && kind !== "keys",
  );
  const [first] = spoken;
  if (!first) return { is: "untried", why: "The caller did not speak after it.", evidence: [] };
  const turns = agentTurns(call.hearing).filter(
    (turn) => hasWords(turn) && turn.index > first.index && turn.startMs < untilMs,
  );
  const signs = turns.map((turn) =>
    signIn(turn, spoken.findLast(({ index }) => index < turn.index) ?? first, fromMs, call),
  );
  const sure = signs.find(({ is, byTiming }) => is === "hears" && !byTiming);
  const parting = signs.find(({ partsInTime }) => partsInTime);
  const telling: Sign | undefined =
    sure ??
    signs.findLast(({ is }) => is !== "unsure") ??
    (parting ? { ...parting, is: "hears", byTiming: true } : signs[0]);
  const beatMs = beatIn({ startMs: first.startMs, endMs: untilMs }, changedAtMs, call);
  if (telling?.byTiming && beatMs !== undefined) {
    const why = `It spoke after every ${duration(beatMs)} of its own silence, whenever the caller did, as an idle timer would.`;
    return { is: "unsure", why, evidence: turns.map((turn) => pointAt(turn)) };
  }
  if (telling) return telling;
  const evidence = [pointAt(first)];
  if (eventsOf("transfer", call.record.events).some(({ atMs }) => atMs > first.startMs && atMs < untilMs)) {
    return { is: "untried", why: "The agent transferred the call without a word.", evidence };
  }
  return spoken.some(({ expectsAnswer }) => expectsAnswer)
    ? { is: "silent", why: `No words came in answer to ${quote(first.text, 60)}.`, evidence }
    : { is: "untried", why: "The caller said nothing after it that called for an answer.", evidence };
}

function signIn(turn: Spoken, asked: Asked, changedAtMs: number, call: Call): Sign {
  const { events } = call.record;
  const sign = (is: Sign["is"], why = ""): Sign => ({ is, why, evidence: [pointAt(turn)] });
  const [words, said, opening] = [quote(asked.text, 60), quote(turn.text, 80), openingOf(turn)];
  const only = sign("unsure", `To ${words} it said only ${said}.`);
  const others = agentTurns(call.hearing).filter((other) => hasWords(other) && other.index !== turn.index);
  const before = others.filter(({ startMs }) => startMs < changedAtMs);
  const since = others.filter(({ startMs }) => startMs >= changedAtMs);
  const leaves = saysGoodbye(turn.text);
  // The caller's silence, or its own "Are you there?", can draw the same words from an agent that hears well.
  const keptQuiet = eventsOf("caller-silence", events).some(({ atMs }) => atMs > asked.startMs && atMs <= turn.startMs);
  if (keptQuiet) return only;
  if (missesTheCaller(opening)) {
    return asked.expectsAnswer && !missesTheCaller(asked.text) ? sign("deaf", `To ${words} it said ${said}.`) : only;
  }
  // A farewell that follows other prompts is how an agent gives up.
  const gaveUp = leaves && since.some(({ index, replyMs }) => index < turn.index && replyMs !== undefined);
  const wait = { startMs: asked.endMs, endMs: turn.startMs };
  const waitMs = wait.endMs - wait.startMs - pausedMs(wait, events);
  if (asksToRepeat(opening)) return only;
  if (gaveUp) return { ...only, partsInTime: saysGoodbye(asked.text) && waitMs >= -EARLY_MS && waitMs <= PROMPT_MS };
  if (!leaves && eventsOf("tool", events).some(({ atMs }) => atMs > asked.startMs && atMs <= turn.endMs))
    return sign("hears");
  if (
    before.slice(-1).some(({ text }) => addsNothing(turn.text, text)) ||
    since.some(({ text }) => similarity(text, turn.text) > SAME_WORDS)
  ) {
    return sign("unsure", `To ${words} it only repeated itself: ${said}.`);
  }
  const usualMs = Math.max(0, ...before.map(({ replyMs = 0 }) => replyMs));
  if (waitMs < -EARLY_MS) return sign("unsure", `It began ${said} in the middle of ${words}, as an idle timer might.`);
  if (waitMs <= Math.max(PROMPT_MS, 2 * usualMs)) return { ...sign("hears"), byTiming: true };
  return sign("unsure", `It said ${said} only ${duration(waitMs)} after ${words}, as an idle timer might.`);
}

/** The words up to the turn's first long pause. */
function openingOf(turn: Spoken): string {
  const phrases = segmentsOf(turn).filter(({ text }) => text);
  const end = phrases.findIndex(({ startMs }, at) => startMs - (phrases[at - 1]?.endMs ?? startMs) > BREAK_MS);
  return phrases
    .slice(0, end < 0 ? undefined : end)
    .map(({ text }) => text)
    .join(" ");
}
