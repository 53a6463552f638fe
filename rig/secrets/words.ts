// Finds a secret that is given as words: a name, a password or a date.
import { distance } from "fastest-levenshtein";
import { isUnspaced } from "../words/count.ts";
import { monthNamed } from "../words/foreign/dates.ts";
import { foreign } from "../words/language.ts";
import { nearlyHas, wordsOf } from "../words/match.ts";
import { type Token, tokenise } from "../words/tokens.ts";
import { MONTHS, readValues } from "../words/values.ts";
import type { Find } from "./likeness.ts";

/** Alone, these tell nothing of a secret that has them. */
const COMMON = /^(?:the|and|for|you|com|org|net)$/;
const LETTERS_PER_SLIP = 4;
const MIN_PIECE_LETTERS = 4;
const MIN_CONSONANTS = 3;

export function keyOf(value: string): string {
  return tokenise(value.replace(/(?<=\d)\.(?=\d)/g, " "), false)
    .map(({ text }) => (/[\p{L}\p{N}]/u.test(text) ? text : ""))
    .join("");
}

/** The value or any word of it: as written, divided differently, misheard, or cut short. */
export function findWords(text: string, tokens: Token[], value: string): Find[] {
  const key = keyOf(value);
  const parts = wordsOf(value).filter(
    (word) => /\p{L}/u.test(word) && word.length >= (isUnspaced(word) ? 2 : 3) && !COMMON.test(word),
  );
  const exact = [...new Set([key, ...parts])].flatMap((sought) =>
    spansLike(text, tokens, sought).map((find) => ({ ...find, whole: find.whole && sought === key })),
  );
  const pieces = tokens.filter(({ kind, text: word, start, end }) => {
    const isCut = text[end] === "…" || text[start - 1] === "…";
    const isPiece = (part: string) =>
      (part.includes(word) && (isCut || (word.length >= MIN_PIECE_LETTERS && word.length * 2 >= part.length))) ||
      (part.length >= MIN_PIECE_LETTERS && word.includes(part));
    return kind === "word" && parts.some(isPiece);
  });
  return [...exact, ...pieces.map(({ start, end }) => ({ start, end, whole: false }))];
}

/** What a recogniser keeps of a name that it does not know: "Oconquo" for "Okonkwo". */
function consonantsOf(word: string): string {
  const sounds = word.replaceAll("ph", "f").replace(/[cq]/g, "k").replaceAll("z", "s");
  return sounds.replace(/(.)\1+/g, "$1").replace(/[aeiouhwy]/g, "");
}

function spansLike(text: string, tokens: Token[], sought: string): Find[] {
  const finds: Find[] = [];
  const bones = consonantsOf(sought);
  for (const [index, { start }] of tokens.entries()) {
    let said = "";
    for (let at = index; at < tokens.length && said.length < sought.length * 1.5; at++) {
      said += tokens[at]?.text;
      if (said.length * 2 < sought.length) continue;
      const [slips, end] = [distance(said, sought), tokens[at]?.end ?? start];
      const soundsLike = () =>
        (bones.length >= MIN_CONSONANTS && consonantsOf(said) === bones) ||
        (slips * 2 <= sought.length && nearlyHas(text.slice(start, end), sought));
      if (slips * LETTERS_PER_SLIP <= sought.length || soundsLike()) finds.push({ start, end, whole: slips === 0 });
    }
  }
  // "Is Okonkwo" is like it too, but adds nothing to the word itself.
  const wholes = finds.filter(({ whole }) => whole);
  return finds.filter((find) => find.whole || !wholes.some(({ start, end }) => start < find.end && end > find.start));
}

/** The date, which is YYYY-MM-DD, or its month by name. */
export function findDate(text: string, tokens: Token[], date: string): Find[] {
  const [year, month = 0, day] = date.split("-").map(Number);
  const [name = "", lexicon] = [MONTHS[month - 1], foreign()];
  const isMonth = (token: Token) =>
    lexicon ? monthNamed(token, lexicon) === month : token.text === name && !text.startsWith("may", token.start);
  const dates = readValues(tokens).filter((token) => token.kind === "value" && token.text.startsWith(`${name} `));
  return [...dates, ...tokens.filter(isMonth)].map(({ start, end, text: said, detail }) => ({
    start,
    end,
    whole: said === `${name} ${day}` && detail === String(year),
  }));
}

/** The orders in which a date's digits are written or keyed. */
export function keysOfDate(date: string): string[] {
  const [year = "", month = "", day = ""] = date.split("-");
  const [m, d] = [Number(month), Number(day)];
  return [year + month + day, month + day + year, day + month + year, `${m}${d}${year}`, `${d}${m}${year}`];
}
