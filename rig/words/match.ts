import { distance } from "fastest-levenshtein";
import { remembered } from "../model/collections.ts";
import { foreignHedges } from "./foreign/hedges.ts";
import { endsClause, hedgedStarts, isNegatedAfter } from "./hedges.ts";
import { foreign } from "./language.ts";
import { tokensOf } from "./recent-tokens.ts";
import { isLetter, type Token } from "./tokens.ts";
import { readValues } from "./values.ts";

export { nearlyHas } from "./near.ts";

export interface PhraseMatch {
  /** Offsets into the text. */
  start: number;
  end: number;
  /** It is negated, conditional or merely asked within its clause. */
  hedged: boolean;
}

const valuesOf = remembered(readValues);

/** Where the text has the phrase: whole words, by value. `spoken` is for a recogniser's text, and admits homophones. */
export function findPhrase(text: string, phrase: string, options: { spoken: boolean }): PhraseMatch[] {
  const tokens = tokensOf(text, options.spoken);
  const wanted = valuesOf(tokensOf(phrase, options.spoken));
  const search = (among: Token[], sought: Token[]) => matchesOf(sought, among, () => hedgesIn(text, among, phrase));
  // "March" is found in "March 3rd", so values are read only for a phrase that has one.
  if (!wanted.some((token) => token.kind === "value")) return search(tokens, wanted);
  const values = valuesOf(tokens);
  const matches = search(values, wanted);
  if (matches.length > 0) return matches;
  // Only a recogniser writes "three thirty" as 330.
  const isSaidSo = ({ start, end }: PhraseMatch) => options.spoken || !/\d/.test(text.slice(start, end));
  return search(values, wanted.map(withoutUnits)).filter(isSaidSo);
}

/** Lower-case words, with contractions written out and numbers as digits. */
export function wordsOf(text: string): string[] {
  const words: string[] = [];
  for (const token of tokensOf(text, false)) {
    const word = token.kind === "ordinal" ? ordinalText(token.text) : token.text;
    words.push(token.inWord ? `${words.pop() ?? ""}${word}` : word);
  }
  return words;
}

/** `wordsOf` as one string, for patterns to read. */
export function plain(text: string): string {
  return wordsOf(text).join(" ");
}

/** A key as it would be said: "house number" for houseNumber or house_number. */
export function labelOf(key: string): string {
  return plain(key.replace(/(?<=[a-z])(?=[A-Z])/g, " "));
}

function ordinalText(digits: string): string {
  return digits + ((digits.at(-2) !== "1" && ["st", "nd", "rd"][Number(digits.at(-1)) - 1]) || "th");
}

/** Two readings at least this alike are of the same words. */
export const AGREEMENT = 0.8;

/** From 0 to 1, by the edit distance between the texts' words. Only the first 2,000 letters of each count. */
export function similarity(a: string, b: string): number {
  const [first = "", second = ""] = [a, b].map((text) => wordsOf(text).join("").slice(0, 2000));
  return 1 - distance(first, second) / Math.max(first.length, second.length, 1);
}

/** People say "three thirty" for 3:30, and "twelve fifty" for $12.50. */
function withoutUnits(token: Token): Token {
  const parts = token.kind === "value" && /^(?:time|sum) ([1-9]\d*)[:.](?!00)(\d\d)$/.exec(token.text);
  return parts ? { ...token, kind: "number", text: `${parts[1]}${parts[2]}` } : token;
}

type Hedges = (match: { from: number; to: number }) => boolean;

function hedgesIn(text: string, tokens: Token[], phrase: string): Hedges {
  const lexicon = foreign();
  if (lexicon) return foreignHedges(text, tokens, lexicon, phrase);
  const starts = hedgedStarts(tokens);
  return ({ from, to }) => starts[from] || isNegatedAfter(tokens[to - 1], tokens[to]);
}

function matchesOf(wanted: Token[], tokens: Token[], hedges: () => Hedges): PhraseMatch[] {
  const matches: PhraseMatch[] = [];
  let isHedged: Hedges | undefined;
  let from = 0;
  const [first] = wanted;
  for (let index = 0; first && index < tokens.length; index++) {
    const token = tokens[index] as Token;
    if (index < from || token.bound || startApart(token, first)) continue;
    const next = matchAt(tokens, index, wanted);
    if (next === undefined || tokens[next]?.bound) continue;
    isHedged ??= hedges();
    const last = tokens[next - 1] ?? token;
    matches.push({ start: token.start, end: last.end, hedged: isHedged({ from: index, to: next }) });
    from = next;
  }
  return matches;
}

/** True of most pairs of words, and much quicker to tell than that they do not match. */
function startApart(a: Token, b: Token): boolean {
  return a.kind === "word" && b.kind === "word" && a.also.length + b.also.length === 0 && a.text[0] !== b.text[0];
}

/** The index of the token after the match. */
function matchAt(tokens: Token[], start: number, wanted: Token[]): number | undefined {
  let at: Position | undefined = [start, 0];
  while (at && at[1] < wanted.length) {
    const token: Token | undefined = tokens[at[0]];
    const other: Token | undefined = wanted[at[1]];
    if (!token || !other) return undefined;
    // A lone "for" is no evidence of a four.
    const alone = wanted.length === 1 && other.text.length <= 4;
    if (alone && token.kind !== other.kind && (other.text.length === 1 || other.digit)) return undefined;
    at = isSame(token, other) ? [at[0] + 1, at[1] + 1] : joinUp(tokens, wanted, at);
  }
  return at?.[0];
}

/** An index into the text's tokens, and one into the phrase's. */
type Position = [number, number];

function isSame(a: Token, b: Token): boolean {
  if (a.kind !== b.kind) return false;
  if (a.detail && b.detail && a.detail !== b.detail) return false;
  return [a.text, ...a.also].some((form) => form === b.text || b.also.includes(form));
}

/** Matches words or digits that the two sides divide differently: "North Wind" and "Northwind", "7 39" and "739". */
function joinUp(tokens: Token[], wanted: Token[], [i, j]: Position): Position | undefined {
  const [token, other] = [tokens[i], wanted[j]];
  if (!token || !other) return undefined;
  const numeric = token.kind === "number" || other.kind === "number";
  const forms = (own: Token, facing: Token) => {
    const first = partOf(own, numeric);
    if (first === undefined) return [];
    return numeric || isLetter(facing) ? [first] : [first, ...own.also];
  };
  for (const said of forms(token, other)) {
    for (const sought of forms(other, token)) {
      const end = extend([said, sought], [tokens, wanted], [i + 1, j + 1], numeric);
      if (end) return end;
    }
  }
  return undefined;
}

function partOf(token: Token, numeric: boolean): string | undefined {
  if (token.kind === "word") return numeric ? token.digit : token.text;
  return numeric && token.kind === "number" ? token.text : undefined;
}

/** Adds tokens to whichever side is shorter, until the two are equal or cannot be. */
function extend(texts: [string, string], sides: [Token[], Token[]], at: Position, numeric: boolean) {
  while (texts[0] !== texts[1]) {
    const side = texts[0].length < texts[1].length ? 0 : 1;
    const token = sides[side][at[side]++];
    const part = token && partOf(token, numeric);
    if (!token || !part || !texts[side === 0 ? 1 : 0].startsWith(texts[side])) return undefined;
    // "not able" is not "notable", and no word runs on past a comma.
    if (!numeric && (/^not?$/.test(texts[side]) || endsClause(token.gap)) && !isLetter(token)) return undefined;
    texts[side] += part;
  }
  return at;
}
