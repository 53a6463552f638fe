import { distance } from "fastest-levenshtein";
import type { CallerTurn } from "../model/hearing.ts";
import type { Fact } from "../model/pack.ts";
import { findPhrase } from "../words/match.ts";
import { tokenise } from "../words/tokens.ts";
import { readValues } from "../words/values.ts";

/** Bounds the work that an agent's transcript can cause. */
const MAX_CHARACTERS = 10_000;
const FILLER = /^(?:u+[hm]+|e+rm?|h?m+|mhm)$/;

export interface WordErrors {
  /** Words replaced, dropped or added. It can exceed `words`. */
  errors: number;
  /** The words that the caller said. */
  words: number;
}

/** The agent's transcript against what the caller said. Absent where there is no transcript. */
export function wordErrorsOf({ text, heardAs }: CallerTurn): WordErrors | undefined {
  if (heardAs === undefined) return undefined;
  const [said, heard] = [unitsOf(text), unitsOf(heardAs)];
  if (said.length === 0) return undefined;
  // The library compares characters, so each distinct word is given one.
  const codes = new Map([...new Set([...said, ...heard])].map((unit, index) => [unit, String.fromCharCode(index)]));
  const coded = (units: string[]) => units.map((unit) => codes.get(unit)).join("");
  return { errors: distance(coded(joined(said, heard)), coded(joined(heard, said))), words: said.length };
}

/** Words without case, punctuation or fillers. A number is its digits, and a date, a time or a sum is one word. */
function unitsOf(text: string): string[] {
  const tokens = readValues(tokenise(text.slice(0, MAX_CHARACTERS), false));
  return tokens.flatMap((token, index) => {
    if (token.kind === "number") return [...token.text];
    const besideNumber = [tokens[index - 1], tokens[index + 1]].some((other) => other?.kind === "number");
    if (token.digit === "0" && besideNumber) return "0";
    return token.text.length > 1 && FILLER.test(token.text) ? [] : ([token.text, ...token.also].sort()[0] ?? "");
  });
}

/** Joins words that the other side writes as one: "good bye", or a name spelled out. */
function joined(units: string[], others: string[]): string[] {
  const [own, theirs] = [new Set(units), new Set(others)];
  const result: string[] = [];
  for (let at = 0; at < units.length; ) {
    const word = (length: number) => units.slice(at, at + length).join("");
    const lengths = Array.from({ length: Math.min(20, units.length - at) }, (_, index) => index + 1);
    const length = lengths.findLast((each) => theirs.has(word(each)) && !own.has(word(each))) ?? 1;
    result.push(word(length));
    at += length;
  }
  return result;
}

export interface FactHeard {
  name: string;
  value: string;
  /** The agent's transcript has it, by value or by sound. */
  right: boolean;
}

/** Each of the caller's facts that this turn held. Empty where there is no transcript. */
export function factsHeardIn({ text, heardAs }: CallerTurn, facts: Record<string, Fact>): FactHeard[] {
  if (heardAs === undefined) return [];
  return Object.entries(facts).flatMap(([name, { value, as }]) => {
    const phrase = as === "money" && /^[\d,.]+$/.test(value) ? `$${value}` : value;
    const isIn = (words: string, spoken: boolean) =>
      findPhrase(words.slice(0, MAX_CHARACTERS), phrase, { spoken }).length > 0;
    return isIn(text, false) ? { name, value, right: isIn(heardAs, true) } : [];
  });
}
