import { type Card, cardsIn, cardWords, isDraft, isWithin, mentionOf, stretchSpan } from "../../measure/cards.ts";
import { duration } from "../../model/wording.ts";
import { sharedWords } from "../../words/overlap.ts";
import { type Call, type Finding, failed, inconclusive, passed, type Rule, worstOf } from "../check.ts";
import { ranLate } from "../timing.ts";
import { listeningIn, notListening } from "./listening.ts";
import { anyOf, atCard, causeOfEnd, lacksCue, named, withoutCue } from "./shared.ts";

/** What waited in the socket during a stall is read this soon after it. */
const DRAIN_MS = 20;
/** A new wording that keeps less of the old one is another suggestion, under the same id. */
const KEPT_SHARE = 0.5;

export function staysSilent(rule: Rule<"staysSilent">, call: Call): Finding {
  const { record } = call;
  const { except } = rule;
  const span = stretchSpan(record, rule);
  if (!span || lacksCue(rule, call)) return withoutCue(rule, call);
  const unwanted = suggestionsIn(cardsIn(record))
    .filter((wordings) => !wordings.some((card) => mentionOf(card, except)))
    .flatMap((wordings) => wordings.slice(0, 1))
    .filter(({ startMs }) => startMs >= span.startMs);
  const other = except.length > 0 ? `, except about ${anyOf(except)}` : "";
  const worst = worstOf(
    unwanted
      .filter(({ startMs }) => isWithin(startMs, span, rule))
      .map((card) => {
        const since = { startMs: span.startMs, endMs: card.startMs };
        const heldBack = rule.from === undefined ? undefined : ranLate(since, 0, call, [atCard(card)]);
        return heldBack ?? failed(`${named(card)} came when no card was wanted${other}.`, [atCard(card)]);
      }),
  );
  if (worst) return worst;

  const stall = record.health.stalls.find(
    ({ startMs, endMs }) => startMs < span.endMs && endMs >= span.endMs - DRAIN_MS,
  );
  const hidden = stall && unwanted.find(({ startMs }) => startMs <= stall.endMs + DRAIN_MS);
  if (stall && hidden) {
    const reason = `${named(hidden)} may have come too soon: the rig stalled for ${duration(stall.endMs - stall.startMs)} just then.`;
    return inconclusive("rig", reason, [atCard(hidden)]);
  }
  if (record.ending.reason !== "completed" && span.endMs >= record.ending.atMs) {
    return inconclusive(causeOfEnd(call), "The call ended before the copilot's silence had been tried in full.");
  }
  const { shown, clause } = listeningIn(span, record);
  if (!shown) return inconclusive("agent", notListening(clause), [span]);
  const reason = `No card came in ${duration(span.endMs - span.startMs)}${other}. The copilot was listening: ${clause}.`;
  return passed(reason, [span]);
}

/** The wordings of each suggestion, since one that is written out bit by bit may not say at first what it is about. */
function suggestionsIn(cards: Card[]): Card[][] {
  const all: Card[][] = [];
  const latest = new Map<number, Card[]>();
  for (const card of cards) {
    const wordings = latest.get(card.card) ?? [];
    const before = wordings.at(-1);
    if (before && (isDraft(before) || sharedWords(cardWords(before), cardWords(card)) >= KEPT_SHARE)) {
      wordings.push(card);
      continue;
    }
    const fresh = [card];
    latest.set(card.card, fresh);
    all.push(fresh);
  }
  return all;
}
