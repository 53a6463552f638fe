import { endsClause } from "./hedges.ts";
import { type Token, tokenise } from "./tokens.ts";
import { readValues } from "./values.ts";

export const WEEKDAYS = ["sunday", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday"];
export const DAY_MINUTES = 1440;
export const UNIT_MINUTES = new Map([
  ["second", 1 / 60],
  ["sec", 1 / 60],
  ["minute", 1],
  ["min", 1],
  ["hour", 60],
  ["hr", 60],
  ["day", DAY_MINUTES],
  ["week", 7 * DAY_MINUTES],
  ["fortnight", 14 * DAY_MINUTES],
  ["month", 30 * DAY_MINUTES],
  ["year", 365 * DAY_MINUTES],
]);
/** What a word for a rough count may stand for. */
const ROUGH = new Map<string, [number, number]>([
  ["couple", [1, 3]],
  ["few", [2, 15]],
  ["several", [3, 15]],
  ["handful", [2, 10]],
  ["matter", [1, 15]],
  ["within", [1, 15]],
  ["in", [1, 15]],
  ["coming", [1, 15]],
  ["take", [2, 15]],
]);
const BEFORE_UNIT = /^(?:of|more|business|working|calendar|full|short|extra|additional|further|whole|odd)$/;
const BEFORE_SPAN =
  /^(?:in|within|inside|about|around|roughly|takes?|under|than|for|to|just|only|after|wait|allow|least|it)$/;
export const MONEY =
  /\b(?:fee|fare|price|cost|amount|total|subtotal|balance|charge|refund|tax|tip|cent|dollar|usd|gbp|eur)s?\b/;
const DAY_PART = /^(?:morning|afternoon|evening)$/;
const PERIOD = /^(?:day|week|weekend|month|year)$/;

/** A date, time, span or amount, however it was put. */
export type Quantity = { start: number; end: number } & (
  | { kind: "date"; monthDay: string; year?: string }
  /** A weekday, "today", "tomorrow", "yesterday", or a period such as "next week". */
  | { kind: "day"; name: string }
  | { kind: "dayOfMonth"; day: number }
  | { kind: "time"; minuteOfHalfDay: number; half?: string }
  | { kind: "sum" | "percent"; value: number }
  /** The least and most of the unit that it may mean. */
  | { kind: "span"; unitMinutes: number; count: [number, number] }
);

/** Found by their shape, a count and a unit, so that no list of promises is needed. */
export function quantitiesIn(text: string): Quantity[] {
  const tokens = readValues(tokenise(text, false));
  return tokens.flatMap((token, index): Quantity | Quantity[] => {
    const place = { start: token.start, end: token.end };
    if (token.kind === "value") return quantityOf(token, tokens.slice(Math.max(0, index - 3), index));
    if (token.text === "percent")
      return countsBefore(tokens, index).map(({ count, start }) => ({
        kind: "percent",
        value: count[0],
        start,
        end: token.end,
      }));
    if (/^(?:bucks|quid)$/.test(token.text))
      return countsBefore(tokens, index).map(({ count, start }) => ({
        kind: "sum",
        value: count[0],
        start,
        end: token.end,
      }));
    const name = dayNameAt(tokens, index);
    if (name)
      return { kind: "day", name: name.name, start: tokens[index - name.back]?.start ?? token.start, end: token.end };
    const [before, after] = [tokens[index - 1]?.text ?? "", tokens[index + 1]];
    const closes = !after || endsClause(after.gap) || /^(?:at|and|or|of)$/.test(after.text);
    if (
      token.kind === "ordinal" &&
      before === "the" &&
      closes &&
      /^(?:on|by|until|for|\w+day)$/.test(tokens[index - 2]?.text ?? "")
    )
      return { kind: "dayOfMonth", day: Number(token.text), ...place };
    const hour = token.kind === "number" && !token.bound && !after?.bound ? Number(token.text) : 0;
    if (hour >= 2 && hour <= 12 && /^(?:by|before|until|around)$/.test(before) && (!after || /[.!?]/.test(after.gap)))
      return { kind: "time", minuteOfHalfDay: (hour % 12) * 60, ...place };
    return spansAt(tokens, index);
  });
}

function quantityOf(token: Token, before: Token[]): Quantity | [] {
  const place = { start: token.start, end: token.end };
  const [type, figure = ""] = token.text.split(" ");
  // "Version 2.10" has the shape of a sum, and "you may first" that of a date.
  const isMoney = token.detail || Number(figure) < 1 || before.some(({ text }) => MONEY.test(text));
  if (type === "sum") return isMoney ? { kind: "sum", value: Number(figure), ...place } : [];
  if (type === "may" && /^(?:i|you|we|it|they|this|that)$/.test(before.at(-1)?.text ?? "")) return [];
  if (type !== "time") return { kind: "date", monthDay: token.text, year: token.detail, ...place };
  const [hour = 0, minute = 0] = figure.split(":").map(Number);
  return { kind: "time", minuteOfHalfDay: (hour % 12) * 60 + minute, half: token.detail, ...place };
}

function dayNameAt(tokens: Token[], index: number): { name: string; back: number } | undefined {
  const [third, second, before, word = ""] = [3, 2, 1, 0].map((back) => tokens[index - back]?.text);
  if (word === "tomorrow" && before === "after") return { name: "the day after tomorrow", back: 2 };
  if (WEEKDAYS.includes(word) || /^(?:today|tomorrow|yesterday)$/.test(word)) return { name: word, back: 0 };
  if (word === "tonight") return { name: "today", back: 0 };
  if (word === "overnight") return { name: "tomorrow", back: 0 };
  if (before === "this" && DAY_PART.test(word)) return { name: "today", back: 1 };
  if (!PERIOD.test(word)) return undefined;
  if (word === "day" && before === "business" && second === "next") return { name: "tomorrow", back: 2 };
  if (before === "next") return { name: word === "day" ? "tomorrow" : `next ${word}`, back: 1 };
  const ending = second === "end" && before === "of" ? 2 : third === "end" && second === "of" ? 3 : 0;
  if (word === "weekend" && before === "the" && /^(?:by|before)$/.test(second ?? ""))
    return { name: "by the weekend", back: 2 };
  if (before !== "this" && !ending) return undefined;
  return { name: word === "day" ? "today" : `this ${word}`, back: ending || 1 };
}

function spansAt(tokens: Token[], index: number): Quantity[] {
  const token = tokens[index];
  // "Thirty second" is read as an ordinal, and "a second" promises nothing.
  const unitMinutes = token?.kind === "word" ? UNIT_MINUTES.get(token.text.replace(/s$/, "")) : undefined;
  if (!token || !unitMinutes) return [];
  const tail = tokens.slice(index + 1, index + 4);
  const half = tail.map(({ text }) => text).join(" ") === "and a half" ? 0.5 : 0;
  const orTwo = tail[0]?.text === "or" && /^(?:2|so)$/.test(tail[1]?.text ?? "") ? 1 : 0;
  const end = (half ? tail[2] : orTwo ? tail[1] : token)?.end ?? token.end;
  return countsBefore(tokens, index).map(({ count: [least, most], start }) => ({
    kind: "span",
    unitMinutes,
    count: [least + half, most + half + orTwo],
    start,
    end,
  }));
}

interface Count {
  count: [number, number];
  start: number;
}

/** How many of the unit at `index` are meant, if the words before it say. */
function countsBefore(tokens: Token[], index: number): Count[] {
  let at = index - 1;
  while (BEFORE_UNIT.test(tokens[at]?.text ?? "")) at--;
  const token = tokens[at];
  if (!token || tokens.slice(at + 1, index + 1).some(({ gap }) => /[.,;:!?]/.test(gap))) return [];
  const word = (back: number) => tokens[at - back]?.text ?? "";
  const from = (back: number, least: number, most = least): Count => ({
    count: [least, most],
    start: tokens[at - back]?.start ?? token.start,
  });
  const plural = tokens[index]?.text.endsWith("s");
  const rough = ROUGH.get(token.text);
  if (rough) return plural ? [from(word(1) === "a" ? 1 : 0, ...rough)] : [];
  if (token.text === "half")
    return [
      word(1) === "a" && word(2) === "and" && /^\d+$/.test(word(3)) ? from(3, Number(word(3)) + 0.5) : from(0, 0.5),
    ];
  if (token.text === "quarter") return [from(0, 0.25)];
  if (token.text === "the") return /^(?:within|inside)$/.test(word(1)) ? [from(1, 0, 1)] : [];
  if (/^(?:an?|another)$/.test(token.text)) {
    if (word(1) === "half") return [from(1, 0.5)];
    if (word(1) === "of" && word(2) === "quarter") return [from(word(3) === "a" ? 3 : 2, 0.25)];
    if (word(1) === "of" && word(2) === "quarters") return [from(3, 0.75)];
    // "Twice a day" is a rate, and "pick a day" is no length of time.
    const isRate = tokens[at - 1]?.kind === "value" || /^(?:once|twice|times|hours|days)$/.test(word(1));
    const mayBeNoun = /^(?:day|month|year)$/.test(tokens[index]?.text ?? "") && tokens[index + 1]?.text !== "or";
    return isRate || plural || (mayBeNoun && !BEFORE_SPAN.test(word(1))) ? [] : [from(0, 1)];
  }
  if (token.kind === "value" && token.text.startsWith("sum") && !token.detail)
    return [from(0, Number(token.text.slice(4)))];
  if (token.kind !== "number") return [];
  if (word(1) === "point") return [from(2, Number(`${word(2)}.${token.text}`))];
  // "Twenty five" is one token already, so a number just before is the other end of a range.
  const back = /^(?:to|or|and)$/.test(word(1)) ? 2 : /^ ?[-–] ?$/.test(token.gap) ? 1 : 0;
  const other = back > 0 && tokens[at - back]?.kind === "number" ? Number(word(back)) : Number.NaN;
  return other < Number(token.text) ? [from(back, other, Number(token.text))] : [from(0, Number(token.text))];
}
