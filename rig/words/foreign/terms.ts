import { remembered } from "../../model/collections.ts";
import type { WordList } from "../../model/language.ts";
import type { Lexicon } from "../language.ts";
import { type Token, tokenise } from "../tokens.ts";

/** Indexes of tokens, from the first up to but not including `to`. */
export interface Stretch {
  from: number;
  to: number;
}

/** A list belongs to one lexicon, so it is always read in the same language. */
const tokensOf = remembered((list: string[]) =>
  list.map((term) => tokenise(term, false)).filter(({ length }) => length > 0),
);

/** Where the tokens have a term of the list. A lost accent is forgiven, but "sí" is not "si". */
export function termsIn(tokens: Token[], lexicon: Lexicon, name: WordList): Stretch[] {
  const terms = tokensOf(lexicon[name] ?? []);
  const fits = (word: Token, token: Token | undefined) =>
    token?.text === word.text ? word.accented || !token.accented : word.also.includes(token?.text ?? "");
  return tokens.flatMap((_, from) =>
    terms
      .filter((term) => term.every((word, at) => fits(word, tokens[from + at])))
      .map(({ length }) => ({ from, to: from + length })),
  );
}

export function hasTerm(text: string, lexicon: Lexicon, name: WordList): boolean {
  return termsIn(tokenise(text, false), lexicon, name).length > 0;
}

export function indexesIn(stretches: Stretch[]): Set<number> {
  return new Set(stretches.flatMap(({ from, to }) => Array.from({ length: to - from }, (_, at) => from + at)));
}
