import type { z } from "zod";
import type { CheckRule } from "../../model/pack.ts";
import { either, fields, given, refuse } from "../schema/shapes.ts";
import { choice, data, dataMap, duration, whole } from "../schema/values.ts";
import { switchedOn } from "./check-values.ts";
import { criteria, statement } from "./criteria.ts";

const TIMES_CURE = "Write a number, or { min: 1, max: 3 }.";
const tally = whole(0, 10_000);
const times = either(
  [
    tally.transform((exactly) => ({ min: exactly, max: exactly })),
    fields({ min: tally.optional(), max: tally.optional() }, TIMES_CURE).transform(({ min = 0, max }, context) => {
      if (max !== undefined && min > max) return refuse(context, `min ${min} is more than max ${max}.`, "Swap them.");
      if (min === 0 && max === undefined) return refuse(context, "Any number of calls would pass.", TIMES_CURE);
      return given({ min, max });
    }),
  ],
  TIMES_CURE,
);

/** Keys that stand beside a check and narrow it. */
export const OPTIONS = {
  turn: choice(["first", "last", "later"], "a turn")
    .describe("Look only at this turn of the agent. `later` is all but the greeting.")
    .optional(),
  with: dataMap.describe("The tool's arguments contain at least these.").optional(),
  returned: data.describe("The tool's answer contains at least this.").optional(),
  times: times.describe("How often the tool was called.").optional(),
  options: dataMap.describe("The module's own settings.").optional(),
  when: statement.describe("The judge decides this first. If it is false, the check does not apply.").optional(),
  orJudge: criteria.describe("Where the agent's tools cannot be seen, judge this from the conversation.").optional(),
};
export type Options = z.output<z.ZodObject<typeof OPTIONS>>;

export interface Row {
  options: (keyof Options)[];
  schema: z.ZodType<((options: Options) => CheckRule) | undefined>;
}

export function row<Value>(
  description: string,
  value: z.ZodType<Value>,
  build: (value: Value, options: Options) => CheckRule,
  options: Row["options"] = [],
): Row {
  const schema = value.transform((read) => (beside: Options) => given(build(read, beside)));
  return { options, schema: schema.describe(description).optional() };
}

export function within(kind: Extract<CheckRule, { limitMs: number }>["kind"], description: string): Row {
  return row(description, duration("1ms", "10min"), (limitMs) => ({ kind, limitMs }));
}

/** The kinds whose rule holds nothing else. */
type PlainKind = {
  [K in CheckRule as K["kind"]]: { kind: K["kind"] } extends K ? K["kind"] : never;
}[CheckRule["kind"]];

export function plain(kind: PlainKind, description: string): Row {
  return row(description, switchedOn, () => ({ kind }));
}
