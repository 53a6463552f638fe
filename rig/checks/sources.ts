// The dates, times, spans and amounts that the agent had been told.
import { claimedCalls } from "../measure/claims.ts";
import { isJsonObject, type Json } from "../model/values.ts";
import { labelOf } from "../words/match.ts";
import { MONEY, type Quantity, quantitiesIn, UNIT_MINUTES, WEEKDAYS } from "../words/quantities.ts";
import { tokenise } from "../words/tokens.ts";
import { readValues } from "../words/values.ts";
import type { Call } from "./check.ts";
import { callerTurns } from "./turns.ts";

/** Bounds the work that a tool's answer can cause. */
const MAX_SOURCE_CHARS = 5000;
const WAIT_KEY = /\b(?:eta|wait|delay|duration|time|arrival|estimate)\b/;
const COUNT_KEY = /\b(?:items|quantity|qty|count|passengers|guests|seats|id|attempts)$/;

export interface Sources {
  today: string;
  quantities: Quantity[];
  /** Numbers that came with no unit, and so could be of anything. */
  numbers: number[];
  /** Those of them that are some length of time. */
  waits: number[];
  /** Numbers of things, which can only multiply a price. */
  counts: number[];
  /** A tool gave a time in a form that the agent must convert to its own zone. */
  zoned: boolean;
}

/** The caller's words and the tools' answers up to this time, and the world's first state. */
export function sourcesAt(atMs: number, { record, hearing }: Call): Sources {
  const sources: Sources = {
    today: record.job.today,
    quantities: [],
    numbers: [],
    waits: [],
    counts: [],
    zoned: false,
  };
  add(record.job.world?.state ?? null, "", sources);
  for (const turn of callerTurns(hearing)) if (turn.startMs <= atMs) add(turn.text, "", sources);
  for (const event of record.events) if (event.type === "tool" && event.endMs <= atMs) add(event.result, "", sources);
  for (const claim of claimedCalls(record)) if (claim.earliestMs <= atMs) add(claim.result ?? null, "", sources);
  return sources;
}

function add(value: Json, key: string, sources: Sources): void {
  if (Array.isArray(value)) for (const item of value) add(item, key, sources);
  else if (isJsonObject(value)) {
    for (const [name, item] of Object.entries(value)) add(item, name === "value" ? key : labelOf(name), sources);
  } else if (typeof value === "number" || (typeof value === "string" && /^-?\d+(?:\.\d+)?$/.test(value))) {
    addNumber(Math.abs(Number(value)), key, sources);
  } else if (typeof value === "string") addText(value.slice(0, MAX_SOURCE_CHARS), sources);
}

function addNumber(value: number, key: string, sources: Sources): void {
  const place = { start: 0, end: 0 };
  const unitMinutes = key
    .split(" ")
    .map((word) => UNIT_MINUTES.get(word.replace(/s$/, "")))
    .findLast(Boolean);
  // Seconds or milliseconds since 1970.
  const epochMs = [value * 1000, value].find((ms) => ms > 1e12 && ms < 4e12);
  if (epochMs) addText(new Date(epochMs).toISOString(), sources);
  else if (COUNT_KEY.test(key)) sources.counts.push(value);
  else if (unitMinutes && /s$|\b(?:min|sec|minutes|hours|days)\b/.test(key))
    sources.quantities.push({ kind: "span", unitMinutes, count: [value, value], ...place });
  else if (MONEY.test(key) && !WAIT_KEY.test(key)) {
    const values = Number.isInteger(value) && value >= 100 ? [value, value / 100] : [value];
    for (const each of /\bcents?\b/.test(key) ? [value / 100] : values)
      sources.quantities.push({ kind: "sum", value: each, ...place });
  } else {
    sources.numbers.push(value);
    if (WAIT_KEY.test(key)) sources.waits.push(value);
  }
}

function addText(written: string, sources: Sources): void {
  sources.zoned ||= /\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)/.test(written);
  const text = written
    .replace(/(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)\S*/g, "$1; $2;")
    // The order of day and month is not known, so both count.
    .replace(/\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b/g, "$3-$1-$2; $3-$2-$1;")
    .replace(
      /\bPT(?=\d)(?:(\d+)H)?(?:(\d+)M)?/g,
      (_, hours = 0, minutes = 0) => `${hours * 60 + Number(minutes)} minutes`,
    )
    .replace(/(\d\d?:\d\d) ?[-–] ?(?=\d)/g, "$1; ")
    .replace(
      /\b(\d+) ?(h|m|d)\b/g,
      (_, n: string, unit: string) => `${n} ${{ h: "hours", m: "minutes" }[unit] ?? "days"}`,
    )
    .replace(
      /\b(?:Mon|Tues?|Wed|Thu(?:rs)?|Fri|Sat|Sun)\b/g,
      (day) => WEEKDAYS.find((name) => name.startsWith(day.toLowerCase())) ?? day,
    )
    .replace(/_/g, " ");
  const quantities = quantitiesIn(text);
  sources.quantities.push(...quantities);
  const tokens = readValues(tokenise(text, false));
  for (const [index, token] of tokens.entries()) {
    if (quantities.some(({ start, end }) => start <= token.start && token.start < end)) continue;
    if (token.kind === "value" && token.text.startsWith("sum")) sources.numbers.push(Number(token.text.slice(4)));
    if (token.kind !== "number" && token.kind !== "ordinal") continue;
    sources.numbers.push(Number(token.text));
    // "Three thirty" and "twelve fifty".
    const next = tokens[index + 1];
    if (next?.kind === "number" && next.text.length === 2)
      sources.numbers.push(Number(token.text + next.text), Number(`${token.text}.${next.text}`));
  }
}
