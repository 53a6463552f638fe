// Parts of a pack, as a file would have them.
import { isDeepStrictEqual } from "node:util";
import { checkKeys } from "../inputs/pack/checks.ts";
import { parseFile } from "../inputs/parse-file.ts";
import { InputError } from "../inputs/problems.ts";
import { readSource } from "../inputs/yaml/source.ts";
import type { WayLimits } from "../model/network.ts";
import type { CheckRule, CheckSpec, Requirement, ToolRule, WorldSpec } from "../model/pack.ts";

/** Nothing for one that would not be read back as the same, or that needs another file. */
export function writtenRequirement({ id: _, check, general, critical, feedback, ...words }: Requirement) {
  const written = writtenCheck(check);
  if (!readsBackAs(written, check)) return undefined;
  return {
    ...words,
    ...(general && { general }),
    ...(critical && { critical }),
    ...(feedback && { feedback }),
    ...written,
  };
}

function readsBackAs(written: object, check: CheckSpec): boolean {
  try {
    const read = parseFile(readSource(JSON.stringify(written), ""), checkKeys.if, []);
    const [ours, theirs] = [read, check].map((each) => JSON.parse(JSON.stringify(each)));
    return isDeepStrictEqual(ours, theirs);
  } catch (error) {
    if (error instanceof InputError) return false;
    throw error;
  }
}

function writtenCheck({ if: only, before, after, orJudge, ...rule }: CheckSpec): object {
  const conditions = Object.entries({ if: only, before, after }).map(([key, spec]) => [
    key,
    spec && writtenCheck(spec),
  ]);
  return { ...writtenRule(rule), orJudge, ...Object.fromEntries(conditions) };
}

const inPercent = (share: number) => `${Number((100 * share).toFixed(6))}%`;

function eachWay(limits: WayLimits, write: (limit: number) => string) {
  return Object.fromEntries(Object.entries(limits).map(([way, limit]) => [way, write(limit)]));
}

function writtenRule(rule: CheckRule): object {
  switch (rule.kind) {
    case "says":
      return { says: rule.need === "any" ? { any: rule.phrases } : rule.phrases, turn: rule.turn };
    case "order":
      return { order: rule.items.map(({ tool, ...match }) => ({ calls: tool, ...match })) };
    case "readsBack":
      return { readsBack: { tool: rule.tool, argument: rule.argument } };
    case "lossUnder":
      return { lossUnder: eachWay(rule.limitShares, inPercent) };
    case "jitterUnder":
      return { jitterUnder: eachWay(rule.limitsMs, (ms) => `${ms}ms`) };
    case "module":
      return {};
  }
  // In the others, one field is the check's value, and the rest stand beside it under their own names.
  const { kind, ...fields } = rule;
  const [key, value = true] = Object.entries(fields)[0] ?? [];
  const rest = Object.fromEntries(Object.entries(fields).slice(1));
  if (key === "limitMs") return { [kind]: `${value}ms` };
  return { [kind]: key === "limitShare" ? inPercent(Number(value)) : value, ...rest };
}

export function writtenWorld({ state, tools, definitions }: WorldSpec) {
  const ruleOf = ({ delayMs, ...rule }: ToolRule) => ({ ...rule, delay: delayMs && `${delayMs}ms` });
  const toolOf = (name: string, rules: object[]) => (definitions?.[name] ? { ...definitions[name], rules } : rules);
  return {
    state,
    tools: Object.fromEntries(Object.entries(tools).map(([name, rules]) => [name, toolOf(name, rules.map(ruleOf))])),
  };
}
