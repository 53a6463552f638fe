// Single values. Each is read from the text that was typed, never from YAML's guess at its type.
import { z } from "zod";
import type { Json, JsonObject } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";
import { fold, suggest } from "../problems.ts";
import { Bare, dataOf, type Tree } from "../yaml/tree.ts";
import { asTyped, type Context, NAME, NAME_CURE, refuse } from "./shapes.ts";

const ANY_SCALAR = { type: ["string", "number", "boolean"] };

/** `editor` is the JSON Schema of the value. */
export function scalar<T>(cure: string, read: (text: string, context: Context) => T, editor: object = ANY_SCALAR) {
  const typed = (value: unknown) => (value instanceof Bare && /^(?:null|~)$/.test(value.text) ? null : asTyped(value));
  return z
    .preprocess(typed, z.string({ error: cure }))
    .transform((text, context) => (text.trim() ? read(text.trim(), context) : refuse(context, "This is empty.", cure)))
    .meta({ ...editor });
}

export function matching(pattern: RegExp, what: string, cure: string) {
  return scalar(cure, (text, context) =>
    pattern.test(text) ? text : refuse(context, `${quote(text)} is not ${what}.`, cure),
  );
}

const TEXT_CURE = 'Write text here, in "straight quotes" if it holds a colon or braces.';
export const text = scalar(TEXT_CURE, (typed) => typed);
export const name = matching(NAME, "a name", NAME_CURE);

/** Text for people, which may be left blank. */
export const note = z
  .preprocess((value) => asTyped(value) ?? "", z.string({ error: TEXT_CURE }))
  .transform((typed) => typed.trim() || undefined)
  .meta(ANY_SCALAR)
  .optional();

export const words = scalar(TEXT_CURE, (typed, context) =>
  /[\p{L}\p{N}]/u.test(typed) ? typed : refuse(context, `${quote(typed)} has no words.`, "Write at least one word."),
);

export function flagOf(typed: string): boolean | undefined {
  if (/^(?:true|yes|on)$/i.test(typed)) return true;
  return /^(?:false|no|off)$/i.test(typed) ? false : undefined;
}

const FLAG_CURE = "Write true or false.";
export const flag = scalar(
  FLAG_CURE,
  (typed, context) => flagOf(typed) ?? refuse(context, `${quote(typed)} is neither true nor false.`, FLAG_CURE),
  { type: "boolean" },
);

export function choice<const Choice extends string>(choices: readonly Choice[], what: string) {
  return scalar(
    suggest("", choices),
    (typed, context) =>
      choices.find((one) => fold(one) === fold(typed)) ??
      refuse(context, `${quote(typed)} is not ${what}.`, suggest(typed, choices)),
    { enum: [...choices] },
  );
}

export function whole(minimum: number, maximum: number) {
  const range = `a whole number from ${minimum} to ${maximum}`;
  return scalar(
    `Write ${range}.`,
    (typed, context) =>
      /^\d+(?:\.0+)?$/.test(typed) && Number(typed) >= minimum && Number(typed) <= maximum
        ? Number(typed)
        : refuse(context, `${quote(typed)} does not fit here.`, `Write ${range}.`),
    { type: "integer", minimum, maximum },
  );
}

const UNITS: [RegExp, number][] = [
  [/^(?:ms|milliseconds?)$/i, 1],
  [/^(?:s|secs?|seconds?)$/i, 1000],
  [/^(?:m|mins?|minutes?)$/i, 60_000],
  [/^(?:h|hours?)$/i, 3_600_000],
];
const DURATION_CURE = "Write a number and its unit, such as 800ms, 2.5s or 3min.";

export function millisecondsOf(typed: string): number | undefined {
  const [, amount, unit = ""] = /^(\d+(?:\.\d+)?|\.\d+)\s?([a-z]+)$/i.exec(typed) ?? [];
  const unitMs = UNITS.find(([pattern]) => pattern.test(unit))?.[1];
  return unitMs && Math.round(Number(amount) * unitMs);
}

/** In milliseconds. The bounds are written as a user would write them. */
export function duration(least: string, most: string) {
  const read = (typed: string, context: Context) => {
    if (/^[\d.]+$/.test(typed))
      return refuse(context, `${quote(typed)} has no unit.`, `Write ${typed}s or ${typed}ms.`);
    const ms = millisecondsOf(typed);
    if (ms === undefined) return refuse(context, `${quote(typed)} is not a duration.`, DURATION_CURE);
    if (ms >= Number(millisecondsOf(least)) && ms <= Number(millisecondsOf(most))) return ms;
    return refuse(context, `${quote(typed)} is out of range.`, `Write a duration from ${least} to ${most}.`);
  };
  return scalar(DURATION_CURE, read, { type: "string", pattern: "^[0-9.]+ ?[A-Za-z]+$" });
}

export const DATE_CURE = "Write it as year-month-day, such as 2031-03-14.";

export function isDate(typed: string): boolean {
  const ms = /^\d{4}-\d\d-\d\d$/.test(typed) ? Date.parse(typed) : Number.NaN;
  return !Number.isNaN(ms) && new Date(ms).toISOString().startsWith(typed);
}

export const CALLER_ID_CURE = "Write digits, with a + first if need be, such as +15550100.";
export const callerId = scalar(CALLER_ID_CURE, (typed, context) => {
  const number = callerIdOf(typed);
  return number ?? refuse(context, `${quote(typed)} is not a caller ID.`, CALLER_ID_CURE);
});

/** It goes into headers and SIP URIs, so the spaces and brackets of a written number are dropped. */
export function callerIdOf(typed: string): string | undefined {
  const compact = typed.replace(/[ ()]/g, "");
  return /^\+?[\w.-]{1,64}$/.test(compact) ? compact : undefined;
}

export const format = scalar(
  "Write format: 1.",
  (typed, context) => {
    if (Number(typed) === 1) return 1;
    return Number(typed) > 1
      ? refuse(context, `Format ${typed} is newer than this Sidetone, which reads format 1.`, "Upgrade Sidetone.")
      : refuse(context, `${quote(typed)} is not a format.`, "Write format: 1.");
  },
  { type: "integer", const: 1 },
)
  .describe("The version of the file format.")
  .optional();

/** The user's own data, whose keys are never respelled. */
export const data = z.unknown().transform((tree): Json => dataOf(tree as Tree));

export const dataMap = z
  .preprocess(asTyped, z.record(z.string(), z.unknown(), { error: "Write keys and values, such as { id: 7 }." }))
  .transform((tree) => dataOf(tree as Tree) as JsonObject);
