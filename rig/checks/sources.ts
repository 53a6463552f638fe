// What the agent had been told, and whether a quantity that it named follows from that.
import { isJsonObject, type Json } from "../model/values.ts";
import { dateAt, daysTo, monthDayOf, namesOfDay } from "../words/days.ts";
import { DAY_MINUTES, type Quantity, quantitiesIn, UNIT_MINUTES } from "../words/quantities.ts";
import { tokenise } from "../words/tokens.ts";
import { readValues } from "../words/values.ts";
import type { Call } from "./check.ts";
import { callerTurns } from "./turns.ts";

/** Bounds the work that a tool's answer can cause. */
const MAX_SOURCE_CHARS = 5000;
const MAX_ADDENDS = 40;
/** How far a figure may be from its source when the agent says that it is rough. */
const ROUNDING = 0.25;
const MONEY_KEY =
  /\b(?:fee|fare|price|cost|amount|total|subtotal|balance|charge|refund|tax|tip|cent|dollar|usd|gbp|eur)s?\b/;

export interface Sources {
  today: string;
  quantities: Quantity[];
  /** Numbers that came with no unit, and so could be of anything. */
  numbers: number[];
  /** A tool gave a time in a form that the agent must convert to its own zone. */
  zoned: boolean;
}

/** The caller's words and the tools' answers up to this time, and the world's first state. */
export function sourcesAt(atMs: number, { record, hearing }: Call): Sources {
  const sources: Sources = { today: record.job.today, quantities: [], numbers: [], zoned: false };
  add(record.job.world?.state ?? null, "", sources);
  for (const turn of callerTurns(hearing)) if (turn.startMs <= atMs) add(turn.text, "", sources);
  for (const event of record.events) if (event.type === "tool" && event.endMs <= atMs) add(event.result, "", sources);
  return sources;
}

function add(value: Json, key: string, sources: Sources): void {
  if (Array.isArray(value)) for (const item of value) add(item, key, sources);
  else if (isJsonObject(value)) {
    for (const [name, item] of Object.entries(value))
      add(
        item,
        name
          .replace(/([a-z])([A-Z])/g, "$1 $2")
          .replace(/[_-]/g, " ")
          .toLowerCase(),
        sources,
      );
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
  else if (MONEY_KEY.test(key)) {
    const values = Number.isInteger(value) && value >= 100 ? [value, value / 100] : [value];
    for (const each of /\bcents?\b/.test(key) ? [value / 100] : values)
      sources.quantities.push({ kind: "sum", value: each, ...place });
  } else if (unitMinutes && /s\b|\bmin\b|\bsec\b/.test(key))
    sources.quantities.push({ kind: "span", unitMinutes, count: [value, value], ...place });
  else sources.numbers.push(value);
}

function addText(written: string, sources: Sources): void {
  sources.zoned ||= /\d:\d\d(?::[\d.]+)?(?:Z|[+-]\d\d:?\d\d)/.test(written);
  const text = written
    .replace(/(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)\S*/g, "$1; $2;")
    // The order of day and month is not known, so both count.
    .replace(/\b(\d\d?)[/.](\d\d?)[/.](\d{4})\b/g, "$3-$1-$2; $3-$2-$1;")
    .replace(/(\d\d?:\d\d) ?[-–] ?(?=\d)/g, "$1; ")
    .replace(
      /\b(\d+) ?(h|m|d)\b/g,
      (_, n: string, unit: string) => `${n} ${{ h: "hours", m: "minutes" }[unit] ?? "days"}`,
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

/** `perhaps` is a figure that the agent may have worked out from something that the rig cannot see, such as its clock. */
export function supportFor(claim: Quantity, rough: boolean, sources: Sources): "given" | "perhaps" | "none" {
  const { quantities, numbers, today } = sources;
  const fits = (value: number, least: number, most = least) => {
    const slack = rough ? most * ROUNDING : 0.005;
    return value >= least - slack && value <= most + slack;
  };
  const spans = quantities.flatMap((each) => (each.kind === "span" ? each : []));
  const times = quantities.flatMap((each) => (each.kind === "time" ? each : []));
  const days = daysIn(sources);
  const given = (holds: boolean, perhaps = false) => (holds ? "given" : perhaps ? "perhaps" : "none");
  switch (claim.kind) {
    case "sum": {
      const sums = [...quantities.flatMap((each) => (each.kind === "sum" ? each.value : [])), ...numbers];
      return given([...sums, ...workedOut(sources)].some((value) => fits(value, claim.value)));
    }
    case "percent":
      return given(
        [...numbers, ...numbers.map((share) => share * 100), ...percentsIn(sources)].some((value) =>
          fits(value, claim.value),
        ),
      );
    case "time": {
      const { minuteOfHalfDay: minute, half } = claim;
      const clock = (hours: number) => [
        hours + (minute % 60) / 100,
        hours * 100 + (minute % 60),
        minute % 60 ? -1 : hours,
      ];
      const hour = Math.floor(minute / 60);
      const asNumber = [hour || 12, hour + 12].flatMap(clock).some((value) => numbers.includes(value));
      const isTime = times.some(
        (time) =>
          Math.abs(time.minuteOfHalfDay - minute) <= (rough ? 10 : 0) && (!half || !time.half || half === time.half),
      );
      const shifted = sources.zoned && times.some((time) => (time.minuteOfHalfDay - minute) % 30 === 0);
      return given(isTime || asNumber, shifted || spans.some(({ unitMinutes }) => unitMinutes < DAY_MINUTES));
    }
    case "span": {
      const [least, most] = [claim.count[0] * claim.unitMinutes, claim.count[1] * claim.unitMinutes];
      const minutes = [
        ...spans.flatMap(({ count, unitMinutes }) => count.map((each) => each * unitMinutes)),
        ...days.map((day) => Math.abs(day) * DAY_MINUTES),
      ];
      // "An hour and thirty minutes" is read as two spans.
      const parts = minutes.flatMap((all) => (all > 60 && all < DAY_MINUTES ? [all - (all % 60), all % 60] : []));
      const bare =
        least === most
          ? numbers.flatMap((value) => [value * claim.unitMinutes, value])
          : numbers.filter((value) => value <= claim.count[1]).map((value) => value * claim.unitMinutes);
      return given(
        [...minutes, ...parts, ...bare].some((value) => value > 0 && fits(value, least, most)),
        times.length > 0 && most < DAY_MINUTES,
      );
    }
    case "date": {
      const isDay = (day: number) =>
        monthDayOf(dateAt(day, today)) === claim.monthDay &&
        (!claim.year || daysTo(claim.monthDay, claim.year, today) === day);
      const named = quantities.some((each) => each.kind === "date" && each.monthDay === claim.monthDay && !each.year);
      return given(named || [0, ...days].some(isDay));
    }
    case "dayOfMonth":
      return given(
        numbers.includes(claim.day) ||
          days.some((day) => dateAt(day, today).getUTCDate() === claim.day) ||
          quantities.some((each) => each.kind === "dayOfMonth" && each.day === claim.day),
      );
    case "day": {
      const soon = times.length > 0 || spans.some(({ unitMinutes }) => unitMinutes < DAY_MINUTES);
      const named = quantities.some((each) => each.kind === "day" && each.name === claim.name);
      return given(
        named ||
          [...days, ...(soon && days.length === 0 ? [0] : [])].some((day) =>
            namesOfDay(day, today).includes(claim.name),
          ),
      );
    }
  }
}

function percentsIn({ quantities }: Sources): number[] {
  return quantities.flatMap((each) => (each.kind === "percent" ? each.value : []));
}

/** Totals, differences, multiples and shares of the sums that were given. */
function workedOut(sources: Sources): number[] {
  const sums = sources.quantities.flatMap((each) => (each.kind === "sum" ? each.value : [])).slice(-MAX_ADDENDS);
  const counts = sources.numbers
    .filter((value) => Number.isInteger(value) && value > 1 && value <= 20)
    .slice(-MAX_ADDENDS);
  const shares = percentsIn(sources).flatMap((percent) => [percent / 100, 1 - percent / 100, 1 + percent / 100]);
  return [
    ...sums.map((_, index) => sums.slice(index).reduce((total, value) => total + value)),
    ...sums.flatMap((a, index) => sums.slice(index + 1).flatMap((b) => [a + b, Math.abs(a - b)])),
    ...sums.flatMap((value) => [...counts, ...shares].map((times) => value * times)),
  ];
}

/** Each day that the sources name, counted from today. */
function daysIn({ quantities, today }: Sources): number[] {
  const ahead = Array.from({ length: 33 }, (_, index) => index - 1);
  const isWorking = (day: number) => day > 0 && dateAt(day, today).getUTCDay() % 6 !== 0;
  return quantities
    .flatMap((each) => {
      if (each.kind === "date") return daysTo(each.monthDay, each.year, today);
      if (each.kind === "dayOfMonth") return ahead.filter((day) => dateAt(day, today).getUTCDate() === each.day);
      if (each.kind === "day")
        return /^(?:this|next) /.test(each.name)
          ? []
          : ahead.filter((day) => day <= 14 && namesOfDay(day, today).includes(each.name));
      if (each.kind !== "span" || each.unitMinutes * each.count[0] < DAY_MINUTES) return [];
      const days = Math.round((each.count[0] * each.unitMinutes) / DAY_MINUTES);
      return [days, ahead.filter(isWorking)[days - 1] ?? days];
    })
    .filter((day) => Math.abs(day) < 100_000);
}
