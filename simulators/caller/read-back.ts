import type { Fact, Step } from "../../rig/model/pack.ts";
import { lastQuestion, numbersIn } from "../../rig/words/dialogue.ts";
import { findPhrase } from "../../rig/words/match.ts";
import { wordsOf } from "./facts.ts";

const CONFIRMING = /\b(right|correct|did you say|was that|is that)\b/i;

export const AGREEMENT: Step = { kind: "say", text: "Yes, that's right." };

export function correction(name: string): Step {
  return { kind: "say", text: `No, it's {${name}}.` };
}

export function soundsLikeReadBack(turn: string): boolean {
  return CONFIRMING.test(lastQuestion(turn));
}

/** The name of the fact that the agent read back wrongly, if it did. */
export function misreadFact(turn: string, facts: [string, Fact][], spoken: boolean): string | undefined {
  const holds = (text: string, fact: Fact) =>
    [fact.value, wordsOf(fact).text].some((form) => findPhrase(text, form, { spoken }).length > 0);
  const missing = facts.filter(([, fact]) => !holds(turn, fact));
  const known = facts.flatMap(([, fact]) => numbersIn(fact.value));
  const strangers = numbersIn(turn).filter((number) => !known.includes(number));
  // With several facts the agent may read back only some, so a number must resemble the one that it got wrong.
  const wrongNumber = missing.find(([, fact]) =>
    numbersIn(fact.value).some((own) => strangers.some((other) => Math.abs(other.length - own.length) <= 1)),
  );
  return (wrongNumber ?? (missing.length === facts.length ? missing[0] : undefined))?.[0];
}
