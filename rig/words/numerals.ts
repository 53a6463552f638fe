import type { Token } from "./tokens.ts";

const numbered = (words: string, first: number, step: number) =>
  words.split(" ").map((word, index): [string, number] => [word, first + index * step]);

const CARDINALS = new Map([
  ...numbered("zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen", 0, 1),
  ...numbered("fifteen sixteen seventeen eighteen nineteen", 15, 1),
  ...numbered("twenty thirty forty fifty sixty seventy eighty ninety", 20, 10),
  ["nought", 0],
]);
const ORDINALS = new Map([
  ...numbered("first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth", 1, 1),
  ...numbered("fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth", 14, 1),
  ...numbered("twentieth thirtieth fortieth fiftieth sixtieth seventieth eightieth ninetieth", 20, 10),
]);
const SCALES: [string, number][] = [
  ["million", 1_000_000],
  ["thousand", 1000],
  ["hundred", 100],
];
const REPEATS = new Map(numbered("double triple", 2, 1));

interface Reading {
  value: number;
  /** The index of the first token after it. */
  next: number;
  ordinal?: boolean;
}

/** Replaces each number in words by one token of digits. "seven thirty-nine" is two numbers, 7 and 39. */
export function readNumerals(tokens: Token[]): Token[] {
  const result: Token[] = [];
  let next = 0;
  for (const [index, token] of tokens.entries()) {
    if (index < next) continue;
    const numeral = repeatedDigit(tokens, index) ?? numberAt(tokens, index);
    next = numeral?.next ?? index + 1;
    const end = tokens[next - 1]?.end ?? token.end;
    result.push(numeral ? { ...token, kind: numeral.kind, text: numeral.text, end } : token);
  }
  return markDecimals(result);
}

type Numeral = Pick<Token, "kind" | "text"> & { next: number };

function repeatedDigit(tokens: Token[], index: number): Numeral | undefined {
  const times = REPEATS.get(tokens[index]?.text ?? "");
  const word = following(tokens, index + 1);
  const digit = /^(?:oh|o)$/.test(word) ? "0" : String(CARDINALS.get(word) ?? word);
  return times && /^\d$/.test(digit) ? { kind: "number", text: digit.repeat(times), next: index + 2 } : undefined;
}

function numberAt(tokens: Token[], index: number): Numeral | undefined {
  const reading = scaled(tokens, index, 0);
  // Digits that stand alone keep their leading zeros.
  if (!reading || (reading.next === index + 1 && tokens[index]?.kind !== "word")) return undefined;
  return { kind: reading.ordinal ? "ordinal" : "number", text: String(reading.value), next: reading.next };
}

/** The token's text, unless punctuation parts it from the one before. */
function following(tokens: Token[], index: number): string {
  const token = tokens[index];
  return token && /^[ \-‑]$/.test(token.gap) ? token.text : "";
}

function scaled(tokens: Token[], index: number, level: number): Reading | undefined {
  const scale = SCALES[level];
  if (!scale) return belowHundred(tokens, index);
  const [name, size] = scale;
  const isOne = tokens[index]?.text === "a" && following(tokens, index + 1) === name;
  const head: Reading | undefined = isOne ? { value: 1, next: index + 1 } : scaled(tokens, index, level + 1);
  if (!head || head.ordinal || following(tokens, head.next) !== name) return head;
  const whole = { value: head.value * size, next: head.next + 1 };
  const restAt = whole.next + (following(tokens, whole.next) === "and" ? 1 : 0);
  const joined = following(tokens, restAt) !== "" || (size > 100 && tokens[restAt]?.gap === ", ");
  const rest = joined ? scaled(tokens, restAt, level + 1) : undefined;
  return rest && rest.value > 0 && rest.value < size ? { ...rest, value: whole.value + rest.value } : whole;
}

function belowHundred(tokens: Token[], index: number): Reading | undefined {
  const token = tokens[index];
  if (!token) return undefined;
  if (token.kind === "number" && token.text.length <= 3) return { value: Number(token.text), next: index + 1 };
  const ordinal = ORDINALS.get(token.text);
  if (ordinal) return { value: ordinal, next: index + 1, ordinal: true };
  const value = CARDINALS.get(token.text);
  if (value === undefined) return undefined;
  const word = following(tokens, index + 1);
  const units = CARDINALS.get(word) ?? ORDINALS.get(word) ?? 0;
  if (value < 20 || units < 1 || units > 9) return { value, next: index + 1 };
  return { value: value + units, next: index + 2, ordinal: ORDINALS.has(word) };
}

/** Writes "12.5" as "12 point 5", and binds the three so that neither 12 nor 5 is found in it. */
export function markDecimals(tokens: Token[]): Token[] {
  return tokens.flatMap((token, index) => {
    const [before, after] = [tokens[index - 1], tokens[index + 1]];
    if (before?.kind === "number" && token.kind === "number" && token.gap === ".") {
      const point: Token = { ...token, kind: "word", text: "point", also: [], gap: " ", bound: true };
      return [point, { ...token, gap: " ", bound: true }];
    }
    const isPoint = token.text === "point" && before?.kind === "number" && after?.kind === "number";
    const isFraction = before?.text === "point" && token.kind === "number" && tokens[index - 2]?.kind === "number";
    return [isPoint || isFraction ? { ...token, bound: true } : token];
  });
}
