import { type Card, cardsIn, cueSpan, mentionOf } from "../../measure/cards.ts";
import { sum } from "../../model/collections.ts";
import { duration, quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, inconclusive, passed, type Rule } from "../check.ts";
import { ranLate, unlessHoleIn } from "../timing.ts";
import { anyOf, atCard, causeOfEnd, named, onlyHedged, withoutCue } from "./shared.ts";

/** Nobody reads a card that is up for less. */
const GLIMPSE_MS = 500;

export function suggests(rule: Rule<"suggests">, call: Call): Finding {
  const { about, withinMs } = rule;
  const cue = cueSpan(call.record, rule.cue);
  if (!cue) return withoutCue(rule, call);
  const dueMs = cue.endMs + withinMs;
  const cards = cardsIn(call.record);
  const [fitting, hedged] = [arrivals(cards, about, "plain"), arrivals(cards, about, "hedged")];
  const isInWindow = ({ startMs }: Card) => startMs >= cue.startMs && startMs <= dueMs;
  const name = `the cue ${quote(rule.cue)}`;

  const timely = fitting.find(isInWindow);
  if (timely) {
    const upMs = timeUp(cards, about, timely, call);
    if (upMs < GLIMPSE_MS) {
      const reason = `${named(timely)} was taken down after ${duration(upMs)}, too soon to be read.`;
      // What waited out a stall is all read at once.
      const before = { startMs: timely.startMs - GLIMPSE_MS, endMs: timely.startMs + upMs };
      return unlessHoleIn(before, failed(reason, [atCard(timely)]), call);
    }
    const when = timely.startMs < cue.endMs ? "during" : `${duration(timely.startMs - cue.endMs)} after`;
    return { ...passed(`${named(timely)} came ${when} ${name}.`, [atCard(timely)]), heldAt: atCard(timely) };
  }
  const doubtful = hedged.find(isInWindow);
  if (doubtful) return onlyHedged(doubtful, about);

  const late = fitting.find(({ startMs }) => startMs > dueMs);
  const waited = { startMs: cue.endMs, endMs: late?.startMs ?? call.record.ending.atMs };
  if (late) {
    const reason = `${named(late)} came ${duration(late.startMs - cue.endMs)} after ${name}; the limit is ${duration(withinMs)}.`;
    return ranLate(waited, withinMs, call, [atCard(late)]) ?? failed(reason, [atCard(late)]);
  }
  const early = fitting.at(-1);
  if (early) {
    const reason = `${named(early)} came ${duration(cue.startMs - early.startMs)} before ${name}, which was to prompt it.`;
    return failed(reason, [atCard(early)]);
  }
  const window = [{ startMs: cue.startMs, endMs: Math.min(dueMs, waited.endMs) }];
  if (waited.endMs <= dueMs) return inconclusive(causeOfEnd(call), "The call ended while the card was not yet due.");
  const none = `No card about ${anyOf(about)} came within ${duration(withinMs)} of ${name}, or later.`;
  return ranLate(waited, withinMs, call, window) ?? failed(none, window);
}

/** How long cards about it were up from this one on. It is endless if one stayed, or a change of workspace excuses it. */
function timeUp(cards: Card[], about: string[], first: Card, { record }: Call): number {
  const shown = cards.filter((card) => card.startMs >= first.startMs && mentionOf(card, about));
  const isOvertaken = record.events.some(
    ({ type, atMs }) => type === "context" && atMs > first.startMs && atMs <= first.endMs,
  );
  if (isOvertaken || shown.some(({ fate }) => fate === "stayed")) return Number.POSITIVE_INFINITY;
  return sum(shown, ({ startMs, endMs }) => endMs - startMs);
}

/** Rewording a card that was already about it is no new suggestion. */
function arrivals(cards: Card[], about: string[], wanted: "plain" | "hedged"): Card[] {
  const fitted = new Set<number>();
  return cards.filter((card) => {
    const [did, does] = [fitted.has(card.card), mentionOf(card, about) === wanted];
    if (does) fitted.add(card.card);
    else fitted.delete(card.card);
    return does && !did;
  });
}
