import { remembered } from "../../model/collections.ts";
import { isUnspaced } from "../count.ts";
import type { Lexicon } from "../language.ts";
import type { Token } from "../tokens.ts";
import { fold } from "./fold.ts";

/** Stands for the word between two parts of a number. */
const JOINER = -1;
const MAX_COMPOUND_CHARS = 80;

export function valuesIn(written = ""): (readonly [string, number])[] {
  return [...written.matchAll(/(\S+)=(\d+)/g)].map(([, word = "", value]) => [word, Number(value)] as const);
}

const wordsOf = remembered(({ tag, digits = [], numbers }: Lexicon) => {
  const articles = (numbers?.articles ?? []).map((word) => fold(word, tag));
  const values = new Map(
    [
      ...digits.flatMap((word, index) => (isUnspaced(word) ? [] : [[word, index % 10] as const])),
      ...valuesIn(numbers?.values),
      ...articles.map((word) => [word, 1] as const),
      ...(numbers?.joiner ? [[numbers.joiner, JOINER] as const] : []),
    ].map(([word, value]) => [fold(word, tag), value]),
  );
  return { articles, values, longestFirst: [...values.keys()].sort((a, b) => b.length - a.length) };
});

/** Replaces each number in words by one token of digits. "siete treinta y nueve" is two numbers, 7 and 39. */
export function readForeignNumerals(tokens: Token[], lexicon: Lexicon): Token[] {
  const { articles } = wordsOf(lexicon);
  const values = tokens.map((token) => valuesOf(token, lexicon));
  const isNumberWord = (at: number) => tokens[at]?.kind === "word" && (values[at]?.[0] ?? JOINER) !== JOINER;
  const isNear = (at: number) => /^,? ?$|^-$/.test(tokens[at]?.gap ?? ".");
  const result: Token[] = [];
  let next = 0;
  for (const [index, token] of tokens.entries()) {
    if (index < next) continue;
    const number = numberAt(index, tokens, values, lexicon);
    next = number?.next ?? index + 1;
    const inRow = (isNumberWord(index - 1) && isNear(index)) || (isNumberWord(next) && isNear(next));
    const isAlone = next === index + 1;
    // Digits that stand alone keep their leading zeros.
    if (!number || (isAlone && token.kind === "number")) result.push(token);
    else if (isAlone && articles.includes(token.text) && !inRow) result.push({ ...token, digit: "1" });
    else result.push({ ...token, kind: "number", text: String(number.value), end: tokens[next - 1]?.end ?? token.end });
  }
  return result;
}

/** The values of the token's parts, if it is made of nothing else. */
function valuesOf({ kind, text }: Token, lexicon: Lexicon): number[] | undefined {
  if (kind === "number") return [Number(text)];
  const { values, longestFirst } = wordsOf(lexicon);
  const parted = (rest: string): number[] | undefined => {
    if (rest === "") return [];
    for (const word of longestFirst) {
      const others = rest.startsWith(word) && parted(rest.slice(word.length));
      if (others) return [values.get(word) ?? 0, ...others];
    }
    return undefined;
  };
  const whole = values.get(text);
  if (whole !== undefined) return [whole];
  return lexicon.numbers?.compounds && text.length <= MAX_COMPOUND_CHARS ? parted(text) : undefined;
}

function numberAt(start: number, tokens: Token[], values: (number[] | undefined)[], lexicon: Lexicon) {
  let parts: number[] | undefined = [];
  let found: { value: number; next: number } | undefined;
  let joined = false;
  for (let at = start; values[at] && (at === start || /^[ -]?$/.test(tokens[at]?.gap ?? "")); at++) {
    const [token, own = []] = [tokens[at], values[at]];
    // Figures join only a word of scale: "3 mil", "1万2000".
    if (at > start && token?.kind === "number" && (token.gap !== "" || tokens[at - 1]?.kind === "number")) break;
    if (tokens[at - 1]?.kind === "number" && at > start && (own[0] ?? 0) < 1000) break;
    for (const value of own) {
      if (value === JOINER && (joined || parts?.length === 0)) return found;
      if (value !== JOINER) parts = parts && withPart(parts, value, joined, token, lexicon);
      joined = value === JOINER;
    }
    if (!parts) break;
    if (!joined) found = { value: sum(parts), next: at + 1 };
  }
  return found;
}

const sum = (parts: number[]) => parts.reduce((a, b) => a + b, 0);

/** The parts of a number with one more, or nothing if that must start another number. */
function withPart(parts: number[], value: number, joined: boolean, token: Token | undefined, { numbers }: Lexicon) {
  const last = parts.at(-1);
  if (last === undefined) return [value];
  if (last === 0 || value === 0) return undefined;
  const countsTens = isUnspaced(token?.text ?? "");
  const isScale = token?.kind === "word" && (/^100+$/.test(String(value)) || (value === 10 && countsTens));
  const smaller = parts.filter((part) => part < value);
  if (isScale && !joined && smaller.length > 0) return [...parts.filter((part) => part >= value), sum(smaller) * value];
  const rest = parts.slice(0, -1);
  if (numbers?.byTwenties && last === 4 && value === 20) return [...rest, 80];
  if (numbers?.unitsFirst && joined && last < 10 && /^[2-9]0$/.test(String(value))) return [...rest, last + value];
  if (numbers?.unitsFirst && last < 100) return undefined;
  if (last === 10 && !countsTens && !(numbers?.byTwenties && value >= 7)) return undefined;
  const room =
    numbers?.byTwenties && (last === 60 || last === 80) ? 20 : 10 ** (/0*$/.exec(String(last))?.[0].length ?? 0);
  return value < room ? [...parts, value] : undefined;
}
