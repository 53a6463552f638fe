import { wordsOf } from "./match.ts";

/** The share of the text's distinct words that the other text has too, from 0 to 1. */
export function sharedWords(text: string, other: string): number {
  const [own, others] = [new Set(wordsOf(text)), new Set(wordsOf(other))];
  return [...own].filter((word) => others.has(word)).length / Math.max(1, own.size);
}
