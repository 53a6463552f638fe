import type { ToolRule, WorldSpec } from "../../rig/model/pack.ts";
import { contains, isJsonObject, type Json, type JsonObject, merged, updated } from "../../rig/model/values.ts";
import { list, quote } from "../../rig/model/wording.ts";
import { expand, expandObject, type Quotable } from "./templates.ts";

/** All that requests change. It is replaced and never altered, so that a timeline can keep each state. */
export interface Progress {
  state: JsonObject;
  /** The `once` rules that have fitted. */
  spent: readonly string[];
}

export interface Answer {
  status: number;
  result: Json;
}

export interface Ruling extends Answer {
  delayMs?: number;
  progress?: Progress;
}

export function refusal(status: number, error: string): Answer {
  return { status, result: { error } };
}

/** Answers with the tool's first rule that fits. */
export function applyRules(tools: WorldSpec["tools"], progress: Progress, tool: string, args: Json): Ruling {
  const rules = Object.hasOwn(tools, tool) ? tools[tool] : undefined;
  if (!rules) {
    return refusal(404, `There is no tool ${quote(tool)}. The world has ${list(Object.keys(tools)) || "none"}.`);
  }
  const idOf = (index: number) => `${index} ${tool}`;
  const before = { args, state: progress.state };
  const index = rules.findIndex((rule, at) => !progress.spent.includes(idOf(at)) && fits(rule, before));
  const rule = rules[index];
  if (!rule) return refusal(422, `No rule of ${quote(tool)} fits these arguments in this state.`);
  const state = append(merged(before.state, expandObject(rule.set ?? {}, before)), rule.add ?? {}, before);
  return {
    status: rule.status ?? 200,
    result: rule.returns === undefined ? {} : expand(rule.returns, { args, state }),
    delayMs: rule.delayMs,
    progress: { state, spent: rule.once ? [...progress.spent, idOf(index)] : progress.spent },
  };
}

function fits(rule: ToolRule, { args, state }: Quotable): boolean {
  return (!rule.when || contains(args, rule.when)) && (!rule.if || contains(state, rule.if));
}

function append(state: JsonObject, additions: JsonObject, sources: Quotable): JsonObject {
  return updated(state, additions, (old, addition) => {
    if (isJsonObject(old) && isJsonObject(addition)) return append(old, addition, sources);
    const items = (Array.isArray(addition) ? addition : [addition]).map((item) => expand(item, sources));
    return [...(Array.isArray(old) ? old : old === null ? [] : [old]), ...items];
  });
}
