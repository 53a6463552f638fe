// The requests that an agent could make in a scenario, and which of them the caller gives it the values for.
import { fold } from "../../../rig/inputs/problems.ts";
import { distinct } from "../../../rig/model/collections.ts";
import { checksIn } from "../../../rig/model/conditions.ts";
import type { CheckSpec, ToolMatch } from "../../../rig/model/pack.ts";
import { stepsIn } from "../../../rig/model/steps.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../rig/model/values.ts";
import { list, quote } from "../../../rig/model/wording.ts";
import { numbersIn } from "../../../rig/words/dialogue.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { withFacts } from "../../caller/facts.ts";
import { leavesOf, type Request } from "../requests.ts";
import { ofKind, rulesOf, type Setting } from "../setting.ts";
import { wordsOfStep } from "./steps.ts";

const MAX_PER_TOOL = 24;
const NUMBER = /^[A-Z]{0,3}-?\d{2,}$/;
/** The values that an agent passes on as it was given them: numbers, dates, email addresses and names. */
const SHAPES = [NUMBER, /^\d{4}-\d\d-\d\d$/, /^[^\s@]+@[^\s@]+$/, /^\p{Lu}\p{Ll}[\p{L}'’ -]*$/u];

/** With a `clash`, it holds a value that is the caller's to give, and that this caller does not give. */
export type Candidate = Request & { clash?: string };

export function matchesIn(check: CheckSpec): ToolMatch[] {
  if (check.kind === "order") return check.items;
  return "tool" in check ? [check] : [];
}

/** For each tool, the likeliest first. */
export function candidatesOf(setting: Setting): Candidate[] {
  const { world, requirements, caller } = setting;
  const matches = requirements.flatMap(({ check }) => checksIn(check)).flatMap(matchesIn);
  const clashOf = clashFinder(setting);
  return distinct([...Object.keys(world.tools), ...matches.map(({ tool }) => tool)]).flatMap((tool) => {
    const own = matches.filter((match) => match.tool === tool);
    const wanted = rulesOf(setting, "calls").filter((match) => match.tool === tool);
    const keys = keysOf(tool, setting);
    const factsFor = (key: string) => {
      const names = Object.keys(caller.facts).filter((name) => isNamedLike(name, key));
      return names.toSorted((a, b) => a.length - b.length).flatMap((name) => caller.facts[name]?.value ?? []);
    };
    const base: JsonObject = {
      ...examplesOf(world.definitions?.[tool]?.parameters),
      ...Object.fromEntries(
        rulesOf(setting, "readsBack").flatMap((rule) => (rule.tool === tool ? [[rule.argument, "47"]] : [])),
      ),
      ...Object.fromEntries(
        keys.flatMap((key) =>
          factsFor(key)
            .map((value) => [key, value])
            .slice(0, 1),
        ),
      ),
    };
    const others = keys.flatMap((key) =>
      factsFor(key)
        .slice(1)
        .map((value) => ({ [key]: value })),
    );
    const withs: JsonObject[] = [
      Object.assign({}, ...wanted.map((match) => match.with)),
      ...own.flatMap((match) => match.with ?? []),
      {},
      ...others,
    ];
    const whens: JsonObject[] = [{}, ...(world.tools[tool] ?? []).flatMap(({ when }) => (when ? [when] : []))];
    const results = Object.hasOwn(world.tools, tool)
      ? [undefined]
      : distinct([...own.map((match) => match.returned), {}]);
    const all = withs.flatMap((given) =>
      whens.map((when) => JSON.stringify(typed({ ...base, ...when, ...given }, world.definitions?.[tool]?.parameters))),
    );
    return distinct(all)
      .slice(0, MAX_PER_TOOL)
      .flatMap((json) =>
        results.map((result) => ({ tool, args: JSON.parse(json), result, clash: clashOf(JSON.parse(json)) })),
      );
  });
}

function isNamedLike(fact: string, key: string): boolean {
  return fold(fact).endsWith(fold(key)) || fold(key).endsWith(fold(fact));
}

/** The names of a tool's arguments, from wherever the pack shows them. */
function keysOf(tool: string, { world, pack }: Setting): string[] {
  const checks = pack.requirements.flatMap(({ check }) => checksIn(check));
  const rules = world.tools[tool] ?? [];
  return distinct([
    ...Object.keys(propertiesOf(world.definitions?.[tool]?.parameters)),
    ...rules.flatMap(({ when }) => Object.keys(when ?? {})),
    ...[...JSON.stringify(rules).matchAll(/\{args\.([^.{}]+)/g)].flatMap(([, key]) => key ?? []),
    ...checks.flatMap(matchesIn).flatMap((match) => (match.tool === tool ? Object.keys(match.with ?? {}) : [])),
    ...ofKind(checks, "readsBack").flatMap((rule) => (rule.tool === tool ? rule.argument : [])),
  ]);
}

function propertiesOf(schema: Json | undefined): JsonObject {
  return isJsonObject(schema) && isJsonObject(schema.properties) ? schema.properties : {};
}

/** A value for each argument that a JSON Schema requires. */
function examplesOf(schema: Json | undefined): JsonObject {
  const required = isJsonObject(schema) && Array.isArray(schema.required) ? schema.required : [];
  const entries = Object.entries(propertiesOf(schema)).filter(([key]) => required.includes(key));
  return Object.fromEntries(entries.map(([key, property]) => [key, exampleOf(property)]));
}

function exampleOf(schema: Json): Json {
  if (!isJsonObject(schema)) return "some";
  const [listed] = [schema.enum, schema.examples].filter(Array.isArray).flat();
  const byType: JsonObject = { integer: schema.minimum ?? 1, number: schema.minimum ?? 1, boolean: true, array: [] };
  const plain = schema.type === "object" ? examplesOf(schema) : (byType[String(schema.type)] ?? "some");
  return schema.const ?? listed ?? schema.default ?? plain;
}

/** A fact is text, which an agent sends as a number where the tool takes one. */
function typed(args: JsonObject, schema: Json | undefined): JsonObject {
  const entries = Object.entries(args).map(([key, value]) => {
    const property = propertiesOf(schema)[key];
    const type = isJsonObject(property) ? property.type : undefined;
    if ((type === "integer" || type === "number") && Number.isFinite(Number(value))) return [key, Number(value)];
    return [key, type === "string" && typeof value === "number" ? String(value) : value];
  });
  return Object.fromEntries(entries);
}

/** Only like can clash with like: an agent may turn "Heathrow" into LHR, or "tomorrow" into a date. */
function clashFinder({ caller, pack, scenario, world }: Setting): (args: JsonObject) => string | undefined {
  const confirmed =
    caller.kind === "listening" ? caller.replies.flatMap((reply) => ("facts" in reply ? reply.facts : [])) : [];
  const free =
    caller.kind === "improvising" ? [caller.situation, ...Object.keys(caller.facts).map((name) => `{${name}}`)] : [];
  const said = [...stepsIn(caller).map(wordsOfStep), ...confirmed.map((name) => `{${name}}`), ...free].map(
    (text) => withFacts(text, caller.facts, pack.language).text,
  );
  const answers = Object.values(world.tools).flatMap((rules) => rules.flatMap(({ returns }) => leavesOf(returns)));
  const known = [...said, scenario.from ?? "", ...answers.map(({ text }) => text)];
  const asked = pack.scenarios.flatMap((each) => Object.keys(each.caller.facts));
  const plays = stepsIn(caller).some(({ kind }) => kind === "play");
  const digitsOf = (text: string) => text.replace(/\D/g, "");
  return (args) => {
    for (const { key, text } of plays ? [] : leavesOf(args)) {
      const shape = SHAPES.find((each) => each.test(text));
      if (!shape) continue;
      const has = (words: string) =>
        (shape === NUMBER && digitsOf(words) === digitsOf(text)) ||
        findPhrase(words, text, { spoken: false }).length > 0;
      if (known.some(has)) continue;
      const named = Object.entries(caller.facts)
        .filter(([name]) => isNamedLike(name, key))
        .map(([, { value }]) => value);
      if (shape !== NUMBER) {
        const overlaps = (value: string) => has(value) || findPhrase(text, value, { spoken: false }).length > 0;
        const other = !named.some(overlaps) && named.find((value) => shape.test(value));
        if (other) return `${key} ${quote(text)}, but the caller gives ${quote(other)}`;
        continue;
      }
      const alike = said.flatMap(numbersIn).filter(({ length }) => length > 3 && length === digitsOf(text).length);
      const given = distinct(named.length > 0 ? named : alike).filter((value) => !has(value));
      if (given.length > 0)
        return `${key} ${quote(text)}, but the caller gives ${list(given.map((each) => quote(each)))}`;
      if (asked.some((name) => isNamedLike(name, key))) return `${key} ${quote(text)}, which the caller never gives`;
    }
    return undefined;
  };
}
