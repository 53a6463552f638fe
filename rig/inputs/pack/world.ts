import type { z } from "zod";
import type { ToolRule, WorldSpec } from "../../model/pack.ts";
import { either, fields, given, listOf, named, oneOrMore, refuse } from "../schema/shapes.ts";
import { data, dataMap, duration, flag, text, whole } from "../schema/values.ts";
import { schemaFault } from "./arguments.ts";

const RULE_CURE = "Write a rule, such as { returns: { ok: true } }, or a list of rules.";
const SCHEMA_CURE = "Write one such as { type: object, properties: { code: { type: string } }, required: [code] }.";

const ruleKeys = {
  when: dataMap.describe("The rule fits when the arguments contain these values.").optional(),
  if: dataMap.describe("The rule fits when the state contains these values.").optional(),
  once: flag.describe("The rule fits only the first time.").optional(),
  set: dataMap.describe("Values to change in the state.").optional(),
  add: dataMap.describe("Values to append to lists in the state.").optional(),
  returns: data.describe("The answer. It can quote {args.x} and {state.x}.").optional(),
  status: whole(200, 599).describe("The answer's HTTP status.").optional(),
  delay: duration("0ms", "10min").describe("How long the answer takes.").optional(),
};

function ruleOf({ delay, ...rest }: z.output<z.ZodObject<typeof ruleKeys>>): ToolRule {
  return given({ ...rest, delayMs: delay });
}

const rule = fields(ruleKeys, RULE_CURE).transform(ruleOf);

const parameters = dataMap.transform((schema, context) => {
  const fault = schemaFault(schema);
  return fault ? refuse(context, `This is not a JSON Schema of a tool's arguments. ${fault}`, SCHEMA_CURE) : schema;
});

type Tool = { rules: ToolRule[]; definition?: NonNullable<WorldSpec["definitions"]>[string] };

const describedTool = fields(
  {
    ...ruleKeys,
    description: text.describe("What the tool is for, as an MCP client is told.").optional(),
    parameters: parameters.describe("A JSON Schema. Arguments that break it are refused.").optional(),
    rules: oneOrMore(rule, RULE_CURE).describe("Its rules, when it has several.").optional(),
  },
  RULE_CURE,
).transform(({ description, parameters, rules, ...own }, context): Tool => {
  const [stray] = Object.keys(given(own));
  if (rules && stray) refuse(context, `${stray} stands beside rules.`, "Move it into one of them.", [stray]);
  const definition = description || parameters ? given({ description, parameters }) : undefined;
  return { rules: rules ?? [ruleOf(own)], definition };
});

const tool = either([listOf(rule, RULE_CURE).transform((rules): Tool => ({ rules })), describedTool], RULE_CURE);

export const world = fields(
  {
    state: dataMap.describe("What each call starts from.").optional(),
    tools: named(tool, "Write each tool's name as a key, with its rules under it.")
      .describe("Each tool answers with its first rule that fits.")
      .optional(),
  },
  "Give the world its state and tools.",
)
  .transform(({ state = {}, tools = {} }): WorldSpec => {
    const entries = Object.entries(tools);
    const definitions = entries.flatMap(([name, { definition }]) => (definition ? [[name, definition] as const] : []));
    return given({
      state,
      tools: Object.fromEntries(entries.map(([name, { rules }]) => [name, rules])),
      definitions: definitions.length > 0 ? Object.fromEntries(definitions) : undefined,
    });
  })
  .meta({ id: "world" });
