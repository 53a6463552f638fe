import { foreignDate } from "./foreign/dates.ts";
import { foreign } from "./language.ts";
import type { Token } from "./tokens.ts";

export const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const SYMBOLS = new Map([
  ["$", "dollar"],
  ["£", "pound"],
  ["€", "euro"],
]);
const SCALES = new Map([
  ["k", 1e3],
  ["m", 1e6],
]);
const MINUTE_WORDS = new Map([
  ["half", 30],
  ["quarter", 15],
]);
const DAY_PARTS = new Map([
  ["morning", "am"],
  ["afternoon", "pm"],
  ["evening", "pm"],
]);

interface Value {
  text: string;
  detail?: string;
  /** How many tokens it takes up. */
  length: number;
}
type Ahead = (Token | undefined)[];

/** Replaces each date, sum of money and time of day by one token, the same however it was put. */
export function readValues(plain: Token[]): Token[] {
  const tokens = [...plain];
  const result: Token[] = [];
  let next = 0;
  for (const [index, token] of tokens.entries()) {
    if (index < next) continue;
    const ahead = tokens.slice(index, index + 9);
    const value = isoDate(ahead) ?? date(ahead) ?? time(ahead) ?? money(ahead);
    next = index + (value?.length ?? 1);
    const end = tokens[next - 1]?.end ?? token.end;
    const after = tokens[next];
    if (!value) result.push(token);
    else result.push({ ...token, kind: "value", text: value.text, detail: value.detail, also: [], end, bound: false });
    if (value && after) tokens[next] = { ...after, bound: false };
  }
  return result;
}

function whole(token: Token | undefined, min: number, max: number): number | undefined {
  const value = token?.kind === "number" ? Number(token.text) : Number.NaN;
  return value >= min && value <= max ? value : undefined;
}

const twoDigits = (value: number) => String(value).padStart(2, "0");
const isNear = (token: Token | undefined) => token !== undefined && /^[ -]?$/.test(token.gap);

function isoDate([year, month, day]: Ahead): Value | undefined {
  const name = MONTHS[(whole(month, 1, 12) ?? 0) - 1];
  if (!name || !whole(year, 1900, 2199) || !whole(day, 1, 31) || month?.gap !== "-" || day?.gap !== "-") return;
  return { text: `${name} ${Number(day.text)}`, detail: year?.text, length: 3 };
}

function monthOf(token: Token | undefined): string | undefined {
  if (token?.kind !== "word") return undefined;
  const text = token.text === "sept" ? "sep" : token.text;
  return MONTHS.find((name) => name === text || (text.length === 3 && name.startsWith(text)));
}

function dayOf(token: Token | undefined): number | undefined {
  return token?.kind === "ordinal" ? whole({ ...token, kind: "number" }, 1, 31) : whole(token, 1, 31);
}

function date(ahead: Ahead): Value | undefined {
  const lexicon = foreign();
  if (!lexicon) return englishDate(ahead);
  const found = foreignDate(ahead, lexicon);
  return found && { text: `${MONTHS[found.month - 1]} ${found.day}`, detail: found.year, length: found.length };
}

function englishDate(ahead: Ahead): Value | undefined {
  const skip = (at: number, word: string) => at + (ahead[at]?.text === word ? 1 : 0);
  const first = skip(0, "the");
  const monthFirst = monthOf(ahead[0]) !== undefined;
  const last = monthFirst ? skip(1, "the") : skip(first + 1, "of");
  const month = monthOf(ahead[monthFirst ? 0 : last]);
  const day = dayOf(ahead[monthFirst ? last : first]);
  const abbreviated = monthFirst && ahead[0]?.text !== month;
  if (!month || !day || !(isNear(ahead[last]) || abbreviated)) return undefined;
  const [century, rest] = ahead.slice(last + 1);
  const text = `${month} ${day}`;
  if (whole(century, 1900, 2199)) return { text, detail: century?.text, length: last + 2 };
  const inWords = whole(century, 19, 20) && whole(rest, 10, 99);
  return inWords ? { text, detail: `${century?.text}${rest?.text}`, length: last + 3 } : { text, length: last + 1 };
}

function money(ahead: Ahead): Value | undefined {
  const symbol = SYMBOLS.get(ahead[0]?.text ?? "");
  let at = symbol ? 1 : 0;
  const amount = ahead[at++];
  if (amount?.kind !== "number") return undefined;
  const isCents = (token: Token | undefined) => /^(?:cents?|pence|p)$/.test(token?.text ?? "") && isNear(token);
  if (!symbol && whole(amount, 1, 99) && isCents(ahead[at])) {
    return { text: `sum 0.${twoDigits(Number(amount.text))}`, length: 2 };
  }
  const fraction = ahead[at]?.text === "point" && ahead[at + 1]?.kind === "number" ? ahead[at + 1]?.text : undefined;
  if (fraction) at += 2;
  const scale = symbol && isNear(ahead[at]) ? SCALES.get(ahead[at]?.text ?? "") : undefined;
  if (scale) {
    const value = Number(`${amount.text}.${fraction ?? 0}`) * scale;
    return { text: `sum ${value.toFixed(2)}`, detail: symbol, length: at + 1 };
  }
  const named = isNear(ahead[at]) ? /^(dollar|pound|euro)s?$/.exec(ahead[at]?.text ?? "")?.[1] : undefined;
  if (named) at += 1;
  if (!symbol && !named && (fraction?.length !== 2 || ahead[at]?.bound)) return undefined;
  let cents = fraction?.padEnd(2, "0");
  const centsAt = at + (ahead[at]?.text === "and" ? 1 : 0);
  const spoken = cents ? undefined : whole(ahead[centsAt], 0, 99);
  const labelled = isCents(ahead[centsAt + 1]);
  if (spoken !== undefined && (labelled || (named && centsAt === at && isNear(ahead[at])))) {
    cents = twoDigits(spoken);
    at = centsAt + (labelled ? 2 : 1);
  }
  return { text: `sum ${amount.text}.${cents ?? "00"}`, detail: symbol ?? named, length: at };
}

interface Clock {
  hour: number;
  minute: number;
  length: number;
  /** It can only be a time, even without "am" or "pm". */
  certain: boolean;
}

function time(ahead: Ahead): Value | undefined {
  if (/^(?:noon|midday)$/.test(ahead[0]?.text ?? "")) return { text: "time 12:00", detail: "pm", length: 1 };
  if (ahead[0]?.text === "midnight") return { text: "time 12:00", detail: "am", length: 1 };
  const clock = relativeClock(ahead) ?? plainClock(ahead);
  if (!clock) return undefined;
  const half = halfOfDay(ahead.slice(clock.length));
  if (!half && !clock.certain) return undefined;
  const implied = clock.hour > 12 ? "pm" : ahead[0]?.text.startsWith("0") ? "am" : undefined;
  return {
    text: `time ${clock.hour % 12 || 12}:${twoDigits(clock.minute)}`,
    detail: half?.text ?? implied,
    length: clock.length + (half?.length ?? 0),
  };
}

/** "half past three", "a quarter to four", "ten past two". */
function relativeClock(ahead: Ahead): Clock | undefined {
  const first = ahead[0]?.text === "a" ? 1 : 0;
  const [amount, direction, hourToken] = ahead.slice(first);
  const named = MINUTE_WORDS.get(amount?.text ?? "");
  const minute = named ?? whole(amount, 1, 29);
  const hour = whole(hourToken, 1, 12);
  if (!minute || !hour) return undefined;
  const found = { length: first + 3, certain: true };
  if (direction?.text === "past") return { hour, minute, ...found };
  // "nine to five" is a range, so only "quarter to" counts.
  return named && direction?.text === "to" ? { hour: hour - 1, minute: 60 - minute, ...found } : undefined;
}

function plainClock([first, second, third]: Ahead): Clock | undefined {
  const run = first?.kind === "number" && /^(1[0-2]|[1-9])([0-5]\d)$/.exec(first.text);
  if (run) return { hour: Number(run[1]), minute: Number(run[2]), length: 1, certain: false };
  const hour = whole(first, 0, 23);
  if (hour === undefined) return undefined;
  if (second?.text === "oclock") return { hour, minute: 0, length: 2, certain: true };
  const minute = second?.text.length === 2 ? whole(second, 0, 59) : undefined;
  if (minute !== undefined && (second?.gap === ":" || isNear(second))) {
    return { hour, minute, length: 2, certain: second?.gap === ":" };
  }
  const parted = /^(?:point|oh|o)$/.test(second?.text ?? "") ? whole(third, 0, 59) : undefined;
  return { hour, minute: parted ?? 0, length: parted === undefined ? 1 : 3, certain: false };
}

function halfOfDay([first, second, third]: Ahead): Value | undefined {
  if (!first || !isNear(first)) return undefined;
  if (/^[ap]m$/.test(first.text)) return { text: first.text, length: 1 };
  if (/^[ap]$/.test(first.text) && second?.text === "m") return { text: `${first.text}m`, length: 2 };
  const part = first.text === "in" && second?.text === "the" ? DAY_PARTS.get(third?.text ?? "") : undefined;
  return part ? { text: part, length: 3 } : undefined;
}
