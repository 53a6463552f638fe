import { type Card, cardsIn, cueSpan, mentionOf } from "../../measure/cards.ts";
import type { Span } from "../../model/call.ts";
import { duration, quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, inconclusive, notApplicable, passed, type Rule, worstOf } from "../check.ts";
import { ranLate } from "../timing.ts";
import { anyOf, atCard, causeOfEnd, lacksCue, named, onlyHedged, withoutCue } from "./shared.ts";

/** A card that is changed so that it is no longer about the thing has gone too. Once gone, it must stay away. */
export function withdraws(rule: Rule<"withdraws">, call: Call): Finding {
  const cue = cueSpan(call.record, rule.cue);
  if (!cue || lacksCue(rule, call)) return withoutCue(rule, call);
  const all = cardsIn(call.record).filter((card) => mentionOf(card, rule.about));
  const going = wentInTime(rule, cue, all, call);
  if (going.outcome === "failed" || going.outcome === "inconclusive") return going;

  const untilMs = (rule.until && cueSpan(call.record, rule.until)?.startMs) || Number.POSITIVE_INFINITY;
  const returns = all
    .filter(({ startMs }) => startMs > cue.endMs + rule.withinMs && startMs < untilMs)
    .map((card) => {
      if (mentionOf(card, rule.about) === "hedged") return onlyHedged(card, rule.about);
      const reason = `${named(card)} came ${duration(card.startMs - cue.endMs)} after the cue ${quote(rule.cue)} had made it stale.`;
      return failed(reason, [atCard(card)]);
    });
  return worstOf(returns) ?? going;
}

function wentInTime(rule: Rule<"withdraws">, cue: Span, all: Card[], call: Call): Finding {
  const { about, withinMs } = rule;
  const dueMs = cue.endMs + withinMs;
  const name = `the cue ${quote(rule.cue)}`;
  const stale = all.filter(({ startMs, endMs }) => startMs <= dueMs && endMs >= cue.startMs);
  const last = stale.toSorted((a, b) => a.endMs - b.endMs).at(-1);
  if (!last) return notApplicable(`No card about ${anyOf(about)} was up at ${name}.`);

  const left = stale.filter(({ endMs, fate }) => endMs > dueMs || fate === "stayed");
  if (left.length === 0) {
    const when = last.endMs < cue.endMs ? "during" : `${duration(last.endMs - cue.endMs)} after`;
    return passed(`${named(last)} went ${when} ${name}.`, [atCard(last, last.endMs)]);
  }
  if (call.record.ending.atMs <= dueMs)
    return inconclusive(causeOfEnd(call), "The call ended before the card was due to go.");
  const kept = left.find((card) => mentionOf(card, about) === "plain");
  if (!kept) return onlyHedged(left[0] ?? last, about);
  const end = all.findLast(({ card }) => card === kept.card) ?? kept;
  const evidence = [{ startMs: dueMs, endMs: end.endMs, card: kept.card }];
  const waited = duration(end.endMs - cue.endMs);
  const what = end.fate === "stayed" ? `was never withdrawn, and was still up ${waited}` : `went only ${waited}`;
  return (
    ranLate({ startMs: cue.endMs, endMs: end.endMs }, withinMs, call, evidence) ??
    failed(`${named(kept)} ${what} after ${name}; the limit is ${duration(withinMs)}.`, evidence)
  );
}
