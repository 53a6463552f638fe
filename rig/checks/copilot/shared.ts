import { type Card, cardWords, cuesOf } from "../../measure/cards.ts";
import type { Evidence } from "../../model/assessment.ts";
import type { CopilotRule } from "../../model/copilot.ts";
import { list, quote } from "../../model/wording.ts";
import { type Call, type Finding, inconclusive, notApplicable } from "../check.ts";

export const named = (card: Card) => `Card ${card.card}, ${quote(cardWords(card))},`;

export const anyOf = (phrases: string[]) =>
  list(
    phrases.map((phrase) => quote(phrase)),
    "or",
  );

export function atCard({ card, startMs }: Card, endMs = startMs): Evidence {
  return { startMs, endMs, card };
}

export function onlyHedged(card: Card, phrases: string[]): Finding {
  const reason = `${named(card)} has ${anyOf(phrases)} only in a denial, a condition or a question, which rules cannot read.`;
  return inconclusive("assessment", reason, [atCard(card)]);
}

/** For a check whose cue is not in the record: a general one's scenario may lack it, or the call ended first. */
export function withoutCue(rule: CopilotRule, { record }: Call): Finding {
  const reason = `The call ended before the cue ${anyOf(cuesOf(rule))}.`;
  return lacksCue(rule, { record }) ?? inconclusive(causeOfEnd({ record }), reason);
}

export function lacksCue(rule: CopilotRule, { record }: Pick<Call, "record">): Finding | undefined {
  const script = record.job.caller.conversation?.script ?? [];
  const missing = cuesOf(rule).find((cue) => !script.some((beat) => beat.cue === cue));
  return missing === undefined ? undefined : notApplicable(`This conversation has no cue ${quote(missing)}.`);
}

export function causeOfEnd({ record }: Pick<Call, "record">): "agent" | "rig" {
  return record.ending.by === "agent" ? "agent" : "rig";
}
