import type { Language } from "../../../rig/model/language.ts";
import type { Fact, Persona, Style } from "../../../rig/model/pack.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { wordsOf } from "../facts.ts";

/** All that an improvising caller knows before the call. It has no check, ideal outcome or world in it. */
export interface Scene {
  situation: string;
  facts: Record<string, Fact>;
  persona?: Persona;
  style: Style;
  language?: Language;
  /** What it hears comes from a recogniser. */
  spoken: boolean;
  /** Takes secret facts out of a text. */
  mask(text: string): string;
}

/** `said` quotes facts as `{name}`. */
export interface Exchange {
  heard: string;
  said: string;
  improvised: boolean;
}

export const PLACEHOLDER = /\{([\w-]+)\}/g;

export function factsQuotedIn(line: string): string[] {
  return [...new Set([...line.matchAll(PLACEHOLDER)].map(([, name = ""]) => name))];
}

export function hasValue(text: string, fact: Fact, spoken = false): boolean {
  return [fact.value, wordsOf(fact).text].some((form) => findPhrase(text, form, { spoken }).length > 0);
}

/** Models often write a fact out. As a placeholder it is spoken the way that the pack says, and can be counted. */
export function withPlaceholders(line: string, facts: Scene["facts"]): string {
  const longestFirst = Object.entries(facts).sort(([, a], [, b]) => b.value.length - a.value.length);
  const put = (text: string, name: string, form: string) =>
    findPhrase(text, form, { spoken: false })
      // "That one" is no count of passengers.
      .filter(({ start, end }) => !/^one$/i.test(text.slice(start, end)))
      .reduceRight((whole, { start, end }) => `${whole.slice(0, start)}{${name}}${whole.slice(end)}`, text);
  const outside = (text: string, change: (part: string) => string) =>
    text
      .split(PLACEHOLDER)
      .map((part, index) => (index % 2 === 0 ? change(part) : `{${part}}`))
      .join("");
  return longestFirst
    .flatMap(([name, fact]) => [wordsOf(fact).text, fact.value].map((form) => [name, form] as const))
    .reduce(
      (text, [name, form]) => outside(text, (part) => put(part, name, form)),
      line.replace(/\[secret ([\w-]+)\]|\{\{([\w-]+)\}\}/g, "{$1$2}"),
    );
}
