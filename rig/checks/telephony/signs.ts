// What an agent's turns show about whether it can hear the caller.
import { type EventOf, eventsOf, pausedMs } from "../../measure/telephony.ts";
import type { Evidence } from "../../model/assessment.ts";
import { duration, quote } from "../../model/wording.ts";
import { asksToRepeat, saysGoodbye } from "../../words/dialogue.ts";
import { asksTheSame, missesTheCaller } from "../../words/reprompts.ts";
import type { Call } from "../check.ts";
import { type Asked, agentTurns, callerTurns, hasWords, pointAt, type Spoken, segmentsOf } from "../turns.ts";

/** An answer that takes longer than this, and than twice the agent's usual time, may be an idle timer's. */
const PROMPT_MS = 4000;

export interface Sign {
  /** `untried`: the caller said nothing that called for an answer. */
  is: "hears" | "unsure" | "deaf" | "silent" | "untried";
  /** A sentence. */
  why: string;
  evidence: Evidence[];
}

type Changes = EventOf<"change">[];

/** Looks from one group of changes to the next. */
export function signOfHearing(group: Changes, next: Changes | undefined, call: Call): Sign {
  const [fromMs, untilMs] = [group.at(-1)?.atMs ?? 0, next?.[0]?.atMs ?? Number.POSITIVE_INFINITY];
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
  const telling = (["hears", "deaf", "unsure"] as const).flatMap((is) => signs.find((sign) => sign.is === is) ?? []);
  if (telling[0]) return telling[0];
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
  const sign = (is: Sign["is"], why: string): Sign => ({ is, why, evidence: [pointAt(turn)] });
  const [words, said] = [quote(asked.text, 60), quote(turn.text, 80)];
  const opening = segmentsOf(turn)
    .filter(({ text }) => text)
    .slice(0, 2)
    .map(({ text }) => text)
    .join(" ");
  if (missesTheCaller(opening) && !missesTheCaller(asked.text)) return sign("deaf", `To ${words} it said ${said}.`);
  if (missesTheCaller(opening) || asksToRepeat(opening)) return sign("unsure", `To ${words} it said only ${said}.`);
  const requests = eventsOf("tool", events).filter(({ atMs }) => atMs > asked.startMs && atMs <= turn.endMs);
  const earlier = agentTurns(call.hearing).filter((other) => hasWords(other) && other.index < turn.index);
  const last = earlier.findLast(({ startMs }) => startMs < changedAtMs);
  const leaves = saysGoodbye(turn.text) && asked.expectsAnswer;
  const repeats = last !== undefined && asksTheSame(last.text, turn.text) && turn.text.length < last.text.length + 15;
  if (requests.length > 0 && !leaves) return sign("hears", "");
  if (repeats) return sign("unsure", `To ${words} it only asked again: ${said}.`);
  const wait = { startMs: asked.endMs, endMs: turn.startMs };
  const waitMs = wait.endMs - wait.startMs - pausedMs(wait, events);
  const usualMs = Math.max(0, ...earlier.map((other) => (other.startMs < changedAtMs ? (other.replyMs ?? 0) : 0)));
  if (waitMs > Math.max(PROMPT_MS, 2 * usualMs) || waitMs < -PROMPT_MS / 10) {
    return sign(
      "unsure",
      `It said ${said} ${duration(Math.abs(waitMs))} ${waitMs < 0 ? "before the end of" : "after"} ${words}, as an idle timer might.`,
    );
  }
  const gaveUp = leaves && earlier.some((other) => other.startMs > changedAtMs);
  return gaveUp ? sign("unsure", `To ${words} it said only ${said}.`) : sign("hears", "");
}
