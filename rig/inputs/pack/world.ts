import type { ToolRule, WorldSpec } from "../../model/pack.ts";
import { fields, given, named, oneOrMore } from "../schema/shapes.ts";
import { data, dataMap, duration, flag, whole } from "../schema/values.ts";

const RULE_CURE = "Write a rule, such as { returns: { ok: true } }, or a list of rules.";

const rule = fields(
  {
    when: dataMap.describe("The rule fits when the arguments contain these values.").optional(),
    if: dataMap.describe("The rule fits when the state contains these values.").optional(),
    once: flag.describe("The rule fits only the first time.").optional(),
    set: dataMap.describe("Values to change in the state.").optional(),
    add: dataMap.describe("Values to append to lists in the state.").optional(),
    returns: data.describe("The answer. It can quote {args.x} and {state.x}.").optional(),
    status: whole(200, 599).describe("The answer's HTTP status.").optional(),
    delay: duration("0ms", "10min").describe("How long the answer takes.").optional(),
  },
  RULE_CURE,
).transform(({ delay, ...rest }): ToolRule => given({ ...rest, delayMs: delay }));

export const world = fields(
  {
    state: dataMap.describe("What each call starts from.").optional(),
    tools: named(oneOrMore(rule, RULE_CURE), "Write each tool's name as a key, with its rules under it.")
      .describe("Each tool answers with its first rule that fits.")
      .optional(),
  },
  "Give the world its state and tools.",
)
  .transform(({ state = {}, tools = {} }): WorldSpec => ({ state, tools }))
  .meta({ id: "world" });
