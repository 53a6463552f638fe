import { WEEKDAYS } from "./quantities.ts";

const DAY_MS = 86_400_000;
const NEAR_DAYS = new Map([
  [-1, "yesterday"],
  [0, "today"],
  [1, "tomorrow"],
  [2, "the day after tomorrow"],
]);

/** The date that lies this many days from `today`, which is YYYY-MM-DD. */
export function dateAt(days: number, today: string): Date {
  return new Date(Date.parse(today) + days * DAY_MS);
}

/** As `readValues` writes it: "march 3". */
export function monthDayOf(date: Date): string {
  return `${date.toLocaleString("en-US", { month: "long", timeZone: "UTC" }).toLowerCase()} ${date.getUTCDate()}`;
}

/** Days from `today` to a date. One without a year is the nearest. */
export function daysTo(monthDay: string, year: string | undefined, today: string): number {
  const thisYear = Number(today.slice(0, 4));
  const years = year ? [Number(year)] : [thisYear, thisYear + 1, thisYear - 1];
  const days = years.map((each) => Math.round((Date.parse(`${monthDay}, ${each} UTC`) - Date.parse(today)) / DAY_MS));
  return days.sort((a, b) => Math.abs(a) - Math.abs(b))[0] ?? 0;
}

/** What else people call the day that lies this many days from `today`. */
export function namesOfDay(days: number, today: string): string[] {
  const [date, now] = [dateAt(days, today), dateAt(0, today)];
  const months = (date.getUTCFullYear() - now.getUTCFullYear()) * 12 + date.getUTCMonth() - now.getUTCMonth();
  // People differ on the day that a week starts.
  const weeks = [0, 6].map((shift) => Math.floor((((now.getUTCDay() + shift) % 7) + days) / 7));
  const periods = (period: string, ahead: number) =>
    ahead === 0 || ahead === 1 ? `${ahead ? "next" : "this"} ${period}` : [];
  return [
    WEEKDAYS[date.getUTCDay()] ?? [],
    NEAR_DAYS.get(days) ?? [],
    ...weeks.flatMap((ahead) => [periods("week", ahead), date.getUTCDay() % 6 === 0 ? periods("weekend", ahead) : []]),
    // "By the weekend" is true of any day before it.
    weeks.includes(0) ? "by the weekend" : [],
    periods("month", months),
    periods("year", date.getUTCFullYear() - now.getUTCFullYear()),
  ].flat();
}
