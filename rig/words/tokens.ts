import { isUnspaced } from "./count.ts";
import { readForeignNumerals } from "./foreign/numerals.ts";
import { splitForeign } from "./foreign/split.ts";
import { foreign, type Lexicon } from "./language.ts";
import { markDecimals, readNumerals } from "./numerals.ts";
import { homophoneDigit, soundsOf, spellingOf } from "./variants.ts";

export interface Token {
  /** A `value` is a date, a sum of money or a time of day. */
  kind: "word" | "number" | "ordinal" | "value";
  /** Lower case. For a number or an ordinal, its digits. */
  text: string;
  /** Other words that it may stand for. */
  also: string[];
  /** The characters between it and the token before. */
  gap: string;
  start: number;
  end: number;
  /** It continues a number or a spelled word, so no match may start here or end just before. */
  bound?: boolean;
  /** The digit that a recogniser may have meant by this word. */
  digit?: string;
  /** A value's year, currency or half of the day, which a speaker may leave out. */
  detail?: string;
  /** Outside English: it was written with an accent, which `text` has lost. */
  accented?: boolean;
  /** In a script without spaces: this character goes on with the word before. */
  inWord?: boolean;
}

const PIECE = /\d{1,3}(?:,\d{3}){1,5}(?!\d)|\d+(?:(?:st|nd|rd|th)\b)?|[\p{L}\p{M}]+(?:['’ʼ‘]\p{L}{1,5})?|[$£€%&]/giu;
const LINK_TARGET = /\]\([^\s()]{0,2000}\)/g;
const SYMBOLS = new Map([
  ["%", "percent"],
  ["&", "and"],
]);
const CLITICS = new Map([
  ["s", ["s", "is", "has"]],
  ["d", ["d", "would", "had"]],
  ["re", ["are"]],
  ["ve", ["have"]],
  ["ll", ["will"]],
  ["m", ["am"]],
]);
const IRREGULAR = new Map([
  ["can't", ["can", "not"]],
  ["cannot", ["can", "not"]],
  ["won't", ["will", "not"]],
  ["shan't", ["shall", "not"]],
  ["let's", ["let", "us"]],
]);
/** After a number, these show that it counts something and is no part of the digits before it. */
const COUNTED = /^(?:moment|sec|second|minute|hour|day|week|month|year|item|more|business|working|time)s?$/;

/** The words and numbers of a text. With `spoken`, each also stands for its homophones. */
export function tokenise(text: string, spoken: boolean): Token[] {
  const shown = text.replace(LINK_TARGET, (target) => " ".repeat(target.length));
  const lexicon = foreign();
  if (lexicon) return tokeniseForeign(shown, spoken, lexicon);
  const tokens = readNumerals(split(shown));
  for (const token of tokens) {
    if (token.kind !== "word") continue;
    token.also.push(...spellingOf(token.text), ...(spoken ? soundsOf(token.text) : []));
    token.digit = homophoneDigit(token.text, spoken);
  }
  for (const [index, token] of tokens.entries()) {
    token.bound ||= continuesDigits(tokens, index) || continuesSpelling(tokens, index);
    token.bound ||= !spoken && index > 0 && token.gap === "" && isCode(tokens[index - 1], token);
  }
  return tokens;
}

function tokeniseForeign(text: string, spoken: boolean, lexicon: Lexicon): Token[] {
  const tokens = markDecimals(readForeignNumerals(splitForeign(text, lexicon), lexicon));
  for (const [index, token] of tokens.entries()) {
    const before = tokens[index - 1];
    const isGlued = before !== undefined && token.gap === "" && !isUnspaced(before.text + token.text);
    token.bound ||= continuesDigits(tokens, index) || (!spoken && isGlued && isCode(before, token));
  }
  return tokens;
}

function split(text: string): Token[] {
  const tokens: Token[] = [];
  let position = 0;
  for (const match of text.matchAll(PIECE)) {
    const place = { start: match.index, end: match.index + match[0].length };
    const gap = text.slice(position, place.start).replace(/[*_`~]/g, "");
    const piece = match[0].toLowerCase().replace(/[’ʼ‘]/g, "'");
    position = place.end;
    if (/^\d/.test(piece)) {
      const kind = /\d$/.test(piece) ? "number" : "ordinal";
      tokens.push({ kind, text: piece.replace(/\D/g, ""), also: [], gap, ...place });
      continue;
    }
    for (const [index, [word = "", ...also]] of expand(piece.normalize("NFKD").replace(/\p{M}/gu, "")).entries()) {
      if (word) tokens.push({ kind: "word", text: word, also, gap: index === 0 ? gap : "'", ...place });
    }
  }
  return tokens;
}

/** The words that a piece stands for, each with its alternatives. */
function expand(piece: string): string[][] {
  const irregular = IRREGULAR.get(piece);
  if (irregular) return irregular.map((word) => [word]);
  if (piece.endsWith("n't")) return [[piece.slice(0, -3)], ["not"]];
  const [stem = "", ending = ""] = piece.split("'");
  const clitic = CLITICS.get(ending);
  return clitic ? [[stem], clitic] : [[SYMBOLS.get(piece) ?? stem + ending]];
}

function isCode(before: Token | undefined, token: Token): boolean {
  const word = token.kind === "word" ? token : before;
  return before?.kind !== token.kind && /^\p{L}+$/u.test(word?.text ?? "") && word?.text !== "percent";
}

function continuesDigits(tokens: Token[], index: number): boolean {
  const [before, token] = [tokens[index - 1], tokens[index]];
  if (!before || !token || !isDigits(tokens, index - 1) || !isDigits(tokens, index)) return false;
  if (/^[-‑/:]$/.test(token.gap)) return true;
  if (COUNTED.test(tokens[index + 1]?.text ?? "")) return false;
  if (/^[ \u00a0]*-?[ \u00a0]*$/.test(token.gap.slice(0, 8))) return true;
  // "7, 3, 9" and "739, 204" are read out in groups. "739, 2 of them" is two numbers.
  return token.gap.trim() === "," && (before.digit ?? before.text).length === (token.digit ?? token.text).length;
}

/** A number, or a word such as "oh" or "for" in a place where it can only be a digit. */
function isDigits(tokens: Token[], index: number): boolean {
  const token = tokens[index];
  if (token?.digit === undefined) return token?.kind === "number";
  const isNumber = (at: number) => tokens[at]?.kind === "number";
  if (token.digit === "0") {
    return (isNumber(index - 1) && !/[.!?]/.test(token.gap)) || (isNumber(index + 1) && tokens[index + 1]?.gap === " ");
  }
  const couldBe = (at: number) => isNumber(at) || tokens[at]?.digit !== undefined;
  // "3 to 5" is a range; "7 3 9 to 0" is not.
  return couldBe(index - 1) && couldBe(index + 1) && (isNumber(index - 2) || isNumber(index + 2));
}

export function isLetter(token: Token | undefined): boolean {
  return token?.kind === "word" && token.gap !== "'" && /^\p{L}$/u.test(token.text);
}

function continuesSpelling(tokens: Token[], index: number): boolean {
  const [before, token] = [tokens[index - 1], tokens[index]];
  if (!before || !token || !isLetter(before) || !isLetter(token)) return false;
  if (token.gap === "-") return true;
  // At either end of the letters, "a" and "I" may be words.
  const mayBeWord = (letter: Token, outer: number) => /[ai]/.test(letter.text) && !isLetter(tokens[outer]);
  return !mayBeWord(before, index - 2) && !mayBeWord(token, index + 1);
}
