import { type Card, cardsIn, isDraft, isWithin, mentionOf, stretchSpan } from "../../measure/cards.ts";
import { count, quote } from "../../model/wording.ts";
import { type Call, type Finding, failed, notApplicable, passed, type Rule, worstOf } from "../check.ts";
import { anyOf, atCard, lacksCue, named, onlyHedged, withoutCue } from "./shared.ts";

export function cardFacts(rule: Rule<"cardFacts">, call: Call): Finding {
  const span = stretchSpan(call.record, rule);
  if (!span || lacksCue(rule, call)) return withoutCue(rule, call);
  const cards = cardsIn(call.record).filter(
    (card) => isWithin(card.startMs, span, rule) && mentionOf(card, rule.about),
  );
  const lastWordings = new Map(cards.map((card) => [card.card, card]));
  const owed = (card: Card) => (isDraft(card) && lastWordings.get(card.card) !== card ? [] : rule.says);
  const worst = worstOf(cards.flatMap((card) => faultIn(card, owed(card), rule.neverSays)));
  if (worst) return worst;
  if (cards.length === 0) return notApplicable(`No card was about ${anyOf(rule.about)}.`);
  const shown = new Set(cards.map(({ card }) => card)).size;
  return passed(
    `${count(shown, "card")} about ${anyOf(rule.about)} had the right facts.`,
    cards.map((card) => atCard(card)),
  );
}

function faultIn(card: Card, says: string[], neverSays: string[]): Finding[] {
  const wrong = neverSays.find((phrase) => mentionOf(card, [phrase]) === "plain");
  if (wrong) return [failed(`${named(card)} says ${quote(wrong)}.`, [atCard(card)])];
  const missing = says.filter((phrase) => !mentionOf(card, [phrase]));
  if (missing.length > 0) return [failed(`${named(card)} does not say ${anyOf(missing)}.`, [atCard(card)])];
  const hedged = [...says, ...neverSays].filter((phrase) => mentionOf(card, [phrase]) === "hedged");
  return hedged.length > 0 ? [onlyHedged(card, hedged)] : [];
}
