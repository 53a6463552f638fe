import { type Card, cardsIn, cardWords, mentionOf } from "../../measure/cards.ts";
import { count, quote } from "../../model/wording.ts";
import { wordsOf } from "../../words/match.ts";
import { type Call, type Finding, failed, notApplicable, passed, type Rule } from "../check.ts";
import { ranLate } from "../timing.ts";
import { atCard, named } from "./shared.ts";

/** A copilot may put up the new card a moment before it takes down the old. */
const SWAP_MS = 500;
const FILLERS = new Set(["a", "an", "the", "please"]);

export function neverDuplicates({ topics }: Rule<"neverDuplicates">, call: Call): Finding {
  const cards = cardsIn(call.record).map((card) => ({
    ...card,
    gist: gistOf(card),
    topics: topics.filter((topic) => mentionOf(card, [topic])),
  }));
  if (cards.length === 0) return notApplicable("No card was shown.");
  let doubt: Finding | undefined;
  for (const [at, card] of cards.entries()) {
    for (const other of cards.slice(0, at)) {
      const together = { startMs: card.startMs, endMs: Math.min(card.endMs, other.endMs) };
      const bothStayed = card.fate === "stayed" && other.fate === "stayed";
      if (together.endMs - together.startMs <= SWAP_MS && !bothStayed) continue;
      const topic = card.topics.find((each) => other.topics.includes(each));
      if (card.gist !== other.gist && !topic) continue;
      const how = card.gist === other.gist ? "says the same" : `is about ${quote(topic ?? "")} too`;
      const late = bothStayed ? undefined : ranLate(together, SWAP_MS, call, [atCard(card)]);
      if (!late) return failed(`${named(card)} came while card ${other.card}, which ${how}, was up.`, [atCard(card)]);
      doubt ??= late;
    }
  }
  const reason = `${count(new Set(cards.map(({ card }) => card)).size, "card")} came, with no duplicate.`;
  return (
    doubt ??
    passed(
      reason,
      cards.map((card) => atCard(card)),
    )
  );
}

/** Case, punctuation and articles make no new card. */
function gistOf(card: Card): string {
  const words = wordsOf(cardWords(card)).filter((word) => !FILLERS.has(word));
  return words.join(" ") || cardWords(card);
}
