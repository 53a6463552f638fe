import { isUnspaced } from "../count.ts";
import type { Lexicon } from "../language.ts";
import { tokenise } from "../tokens.ts";
import { hasTerm, indexesIn, termsIn } from "./terms.ts";

export const CLAUSE_BREAK = /[,;—、，；،]/;
/** What a holding phrase may add, such as the thing that is being looked for. */
const MAX_OTHER_WORDS = 4;

export function asksIn(sentence: string, lexicon: Lexicon): boolean {
  return /[?？؟]["'”’»」)*! ]{0,3}$|¿/.test(sentence) || hasTerm(sentence, lexicon, "requests");
}

export function onlyFills(text: string, lexicon: Lexicon): boolean {
  const tokens = tokenise(text, false);
  return indexesIn(termsIn(tokens, lexicon, "fillers")).size === tokens.length;
}

/** Each clause asks the caller to wait, or says nothing. */
export function onlyHolds(sentences: string[], lexicon: Lexicon): boolean {
  const clauses = sentences.flatMap((sentence) => sentence.split(CLAUSE_BREAK));
  const weighty = clauses.filter((clause) => !onlyFills(clause, lexicon));
  return weighty.length > 0 && weighty.every((clause) => holds(clause, lexicon));
}

function holds(clause: string, lexicon: Lexicon): boolean {
  const tokens = tokenise(clause, false);
  const holding = termsIn(tokens, lexicon, "holding");
  const known = indexesIn([...holding, ...termsIn(tokens, lexicon, "fillers")]);
  const others = tokens.filter((_, index) => !known.has(index));
  // "Llega en un momento" is an answer. Where the verb comes last, so does the holding phrase.
  const leads =
    isUnspaced(clause) || others.every((token) => token.start > (tokens[holding[0]?.from ?? 0]?.start ?? 0));
  const isShort = others.filter(({ inWord }) => !inWord).length <= MAX_OTHER_WORDS;
  return holding.length > 0 && leads && isShort && others.every(({ kind }) => kind === "word");
}
