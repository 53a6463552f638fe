import type { WordList } from "../../model/language.ts";
import type { Lexicon } from "../language.ts";
import type { Token } from "../tokens.ts";
import { indexesIn, type Stretch, termsIn } from "./terms.ts";

const ENDS_SENTENCE = /[!?؟…\n]|\.\S*\s/;
const ENDS_CLAUSE = /[,;:—–()¿]| - /;
/** No sentence is longer. It bounds the work on text that has no punctuation. */
const REACH_TOKENS = 200;
const SAME_SCRIPT = /^(?:\p{sc=Han}{2}|[\p{sc=Katakana}ー]{2})$/u;

/**
 * Tells whether a match is denied, conditional, merely asked or part of a longer word. With no grammar to go by, a
 * negation anywhere in the sentence counts, on either side, as far as a word such as "but".
 */
export function foreignHedges(text: string, tokens: Token[], lexicon: Lexicon, phrase: string) {
  const at = (name: WordList) => indexesIn(termsIn(tokens, lexicon, name));
  const [harmless, contrasts, negations, conditions, questions] = [
    at("harmless"),
    at("contrasts"),
    at("negations"),
    at("conditions"),
    at("questions"),
  ];
  const gapAt = (index: number) => tokens[index]?.gap ?? text.slice(tokens.at(-1)?.end).normalize("NFKC");
  // The point in "3. März" ends nothing.
  const opensSentence = (index: number) =>
    ENDS_SENTENCE.test(gapAt(index)) && !(gapAt(index) === ". " && /^\d\d?$/.test(tokens[index - 1]?.text ?? ""));
  const opensPart = (index: number) => opensSentence(index) || (contrasts.has(index - 1) && !contrasts.has(index));
  const opensClause = (index: number) => opensPart(index) || (ENDS_CLAUSE.test(gapAt(index)) && !tokens[index]?.bound);
  // "No, it has shipped."
  const isReply = (index: number) => (index === 0 || opensSentence(index)) && gapAt(index + 1).startsWith(",");
  const joins = (index: number) =>
    tokens[index]?.inWord === true && SAME_SCRIPT.test(`${tokens[index - 1]?.text}${tokens[index]?.text}`);

  return (match: Stretch): boolean => {
    const around = (opens: (index: number) => boolean) => {
      let { from, to } = match;
      while (from > Math.max(0, match.from - REACH_TOKENS) && !opens(from)) from--;
      while (to < Math.min(tokens.length, match.to + REACH_TOKENS) && !opens(to)) to++;
      const all = [...indexesIn([{ from, to }])];
      const others = all.filter((index) => (index < match.from || index >= match.to) && !harmless.has(index));
      return { all, others, to };
    };
    const [part, clause] = [around(opensPart), around(opensClause)];
    if (part.others.some((index) => negations.has(index) && !isReply(index))) return true;
    if (clause.others.some((index) => conditions.has(index)) || joins(match.from) || joins(match.to)) return true;
    const sentence = around(opensSentence);
    const opensLater = sentence.all.some((index) => index >= match.to && gapAt(index).includes("¿"));
    const isAsked = (/[?؟]/.test(gapAt(sentence.to)) || tokens[sentence.to - 1]?.text === "か") && !opensLater;
    // A number in a question is a read-back, and a phrase can itself be the question.
    const isMeant = tokens[match.from]?.kind !== "word" || /[?？؟]/.test(phrase) || sentence.others.length === 0;
    return isAsked && !isMeant && !sentence.all.some((index) => questions.has(index));
  };
}
