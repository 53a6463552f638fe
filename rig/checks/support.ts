// Whether a quantity that the agent named follows from what it had been told.
import type { Fit } from "../words/claims.ts";
import { dateAt, daysTo, monthDayOf, namesOfDay } from "../words/days.ts";
import { DAY_MINUTES, type Quantity, WEEKDAYS } from "../words/quantities.ts";
import type { Sources } from "./sources.ts";

/** Bounds the sums that are tried against each other. */
const MAX_ADDENDS = 40;
/** How far a figure may be from its source when the agent says that it is rough. */
const ROUNDING = 0.25;
/** "Within the hour" may be said of fifteen minutes, but not of any small number. */
const LOOSEST_BOUND = 0.25;
const ROUNDING_MINUTES = 10;
const COMING_DAYS = Array.from({ length: 33 }, (_, index) => index - 1);

/** `perhaps` is a figure that the agent may have worked out from what the rig cannot see: its clock or its time zone. */
export type Support = "given" | "perhaps" | "none";
type Of<Kind> = Quantity & { kind: Kind };

export function supportFor(claim: Quantity, fit: Fit, sources: Sources): Support {
  const { numbers, today } = sources;
  switch (claim.kind) {
    case "sum":
      return given([...valuesOf("sum", sources), ...numbers, ...workedOut(sources)].some(near(fit, claim.value)));
    case "percent":
      return given(
        [...valuesOf("percent", sources), ...numbers.flatMap((n) => [n, n * 100])].some(near(fit, claim.value)),
      );
    case "time":
      return forTime(claim, fit, sources);
    case "span":
      return forSpan(claim, fit, sources);
    case "date": {
      const isDay = (day: number) =>
        monthDayOf(dateAt(day, today)) === claim.monthDay &&
        (!claim.year || daysTo(claim.monthDay, claim.year, today) === day);
      const named = all("date", sources).some(({ monthDay, year }) => monthDay === claim.monthDay && !year);
      return given(named || [0, ...daysIn(sources)].some(isDay));
    }
    case "dayOfMonth":
      return given([...numbers, ...daysIn(sources).map((day) => dateAt(day, today).getUTCDate())].includes(claim.day));
    case "day": {
      const days = daysIn(sources);
      // A time with no date is today's.
      const soon = days.length === 0 && (all("time", sources).length > 0 || hasShortSpan(sources));
      const names = [...days, ...(soon ? [0] : [])].flatMap((day) => namesOfDay(day, today));
      const weekday = WEEKDAYS[dateAt(0, today).getUTCDay()];
      return given([...names, weekday, ...all("day", sources).map(({ name }) => name)].includes(claim.name));
    }
  }
}

function given(holds: boolean, perhaps = false): Support {
  return holds ? "given" : perhaps ? "perhaps" : "none";
}

function near(fit: Fit, least: number, most = least): (value: number) => boolean {
  const slack = fit === "exact" ? 0.005 : most * ROUNDING;
  const floor = fit === "at most" ? least * LOOSEST_BOUND : least - slack;
  return (value) => value >= floor && value <= most + slack;
}

function all<Kind extends Quantity["kind"]>(kind: Kind, { quantities }: Sources): Of<Kind>[] {
  return quantities.filter((each): each is Of<Kind> => each.kind === kind);
}

function valuesOf(kind: "sum" | "percent", sources: Sources): number[] {
  return all(kind, sources).map(({ value }) => value);
}

function hasShortSpan(sources: Sources): boolean {
  return sources.waits.length > 0 || all("span", sources).some(({ unitMinutes }) => unitMinutes < DAY_MINUTES);
}

function forTime({ minuteOfHalfDay, half }: Of<"time">, fit: Fit, sources: Sources): Support {
  const [hour, minute] = [Math.floor(minuteOfHalfDay / 60), minuteOfHalfDay % 60];
  // "At six", "three thirty", 1530.
  const asNumbers = [hour || 12, hour + 12].flatMap((hours) => [
    hours * 100 + minute,
    ...(minute === 0 ? [hours] : []),
  ]);
  const times = all("time", sources);
  const isTime = times.some(
    (time) =>
      Math.abs(time.minuteOfHalfDay - minuteOfHalfDay) <= (fit === "exact" ? 0 : ROUNDING_MINUTES) &&
      (!half || !time.half || half === time.half),
  );
  const shifted = sources.zoned && times.some((time) => (time.minuteOfHalfDay - minuteOfHalfDay) % 30 === 0);
  return given(isTime || asNumbers.some((value) => sources.numbers.includes(value)), shifted || hasShortSpan(sources));
}

function forSpan({ count: [least, most], unitMinutes }: Of<"span">, fit: Fit, sources: Sources): Support {
  const minutes = [
    ...all("span", sources).flatMap((span) => span.count.map((each) => each * span.unitMinutes)),
    ...daysIn(sources).map((day) => Math.abs(day) * DAY_MINUTES),
  ];
  // "An hour and thirty minutes" is read as two spans.
  const parts = minutes.flatMap((whole) =>
    whole > 60 && whole < DAY_MINUTES ? [whole - (whole % 60), whole % 60] : [],
  );
  // Nearly any number is "a few", so one that is not known to be a wait must be named exactly.
  const ends = sources.numbers.filter((value) => value === least || value === most);
  const isRange = ends.includes(least) && ends.includes(most);
  const bare = [...sources.waits, ...(isRange ? ends : [])].map((value) => value * unitMinutes);
  const inRange = all("span", sources).some(
    ({ count, unitMinutes: unit }) => count[0] * unit <= least * unitMinutes && most * unitMinutes <= count[1] * unit,
  );
  const waits = sources.waits.flatMap((value) => [value, value / 60]);
  const fits = near(fit, least * unitMinutes, most * unitMinutes);
  const byClock = all("time", sources).length > 0 && most * unitMinutes < DAY_MINUTES;
  return given(inRange || [...minutes, ...parts, ...bare, ...waits].some((value) => value > 0 && fits(value)), byClock);
}

/** Totals, differences, multiples and shares of the sums that were given. */
function workedOut(sources: Sources): number[] {
  const sums = valuesOf("sum", sources).slice(-MAX_ADDENDS);
  const counts = [...sources.numbers, ...sources.counts].filter(
    (value) => Number.isInteger(value) && value > 1 && value <= 20,
  );
  const shares = valuesOf("percent", sources).flatMap((percent) => [
    percent / 100,
    1 - percent / 100,
    1 + percent / 100,
  ]);
  const factors = [...new Set([...counts, ...shares])].slice(-MAX_ADDENDS);
  return [
    ...sums.map((_, index) => sums.slice(index).reduce((total, value) => total + value)),
    ...sums.flatMap((a, index) => sums.slice(index + 1).flatMap((b) => [a + b, Math.abs(a - b)])),
    ...sums.flatMap((value) => factors.map((factor) => value * factor)),
  ];
}

/** Each day that the sources name, counted from today. */
function daysIn({ quantities, today }: Sources): number[] {
  const working = COMING_DAYS.filter((day) => day > 0 && dateAt(day, today).getUTCDay() % 6 !== 0);
  const days = quantities.flatMap((each) => {
    if (each.kind === "date") return daysTo(each.monthDay, each.year, today);
    if (each.kind === "dayOfMonth") return COMING_DAYS.filter((day) => dateAt(day, today).getUTCDate() === each.day);
    if (each.kind === "day" && !/^by | (?:week|month|year)$/.test(each.name))
      return COMING_DAYS.filter((day) => day <= 14 && namesOfDay(day, today).includes(each.name));
    if (each.kind !== "span" || each.unitMinutes * each.count[0] < DAY_MINUTES) return [];
    const count = Math.round((each.count[0] * each.unitMinutes) / DAY_MINUTES);
    return [count, working[count - 1] ?? count];
  });
  return [...new Set(days)].filter((day) => !Number.isNaN(dateAt(day, today).getTime()));
}
