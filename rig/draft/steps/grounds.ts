// Whether what a model wrote has a source.

import { distinct } from "../../model/collections.ts";
import type { Json } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";
import { numbersIn } from "../../words/dialogue.ts";
import { findPhrase } from "../../words/match.ts";
import type { Brief } from "../inputs/brief.ts";

export function wordsOf({ title = "", statements }: Brief): string {
  return distinct([title, ...statements.flatMap(({ under, text }) => [under, text])]).join(". ");
}

/** Every value at any depth, as text. */
export function wordsIn(value: Json | undefined): string[] {
  if (value === undefined || value === null) return [];
  return typeof value === "object" ? Object.values(value).flatMap(wordsIn) : [String(value)];
}

export function isIn(source: string, phrase: string): boolean {
  return findPhrase(source, phrase, { spoken: false }).length > 0;
}

/** A figure that a model made up would fail a sound agent. */
export function figureFault(texts: string[], source: string, sourceName: string): string | undefined {
  const figuresIn = (text: string) => text.match(/\d+(?:[.,:]\d+)*/g) ?? [];
  const known = new Set([...figuresIn(source), ...numbersIn(source)]);
  const stray = texts.flatMap(figuresIn).find((figure) => !known.has(figure) && !isIn(source, figure));
  return stray && `The figure ${quote(stray)} is not in ${sourceName}.`;
}
