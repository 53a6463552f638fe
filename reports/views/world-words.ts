// What a scenario's tools and starting state do, as sentences.
import type { ToolRule } from "../../rig/model/pack.ts";
import { isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";
import { duration, list } from "../../rig/model/wording.ts";
import { capitalised, plainName } from "./caller-words.ts";

const MAX_DATA_CHARS = 300;

/** The first rule that fits answers, so none after one that always fits is ever reached. */
export function rulesInWords(rules: ToolRule[]): string {
  const last = rules.findIndex((rule) => !rule.when && !rule.if && !rule.once);
  return rules
    .slice(0, last < 0 ? undefined : last + 1)
    .map(({ when, if: state, once, delayMs, status = 200, returns }, index) => {
      const cues = [
        once && "the first time",
        when && `given ${dataInWords(when)}`,
        state && `while the state has ${dataInWords(state)}`,
      ];
      const cue = cues.filter(Boolean).join(", ") || (index > 0 && "otherwise");
      const answer = status >= 400 ? `fails with error ${status}` : answerInWords(returns);
      return `${capitalised(cue ? `${cue}, it` : "it")} ${delayMs ? `takes ${duration(delayMs)}, then ` : ""}${answer}.`;
    })
    .join(" ");
}

export function stateInWords(state: JsonObject): string {
  const entries = Object.entries(state).map(
    ([key, value]) => `${capitalised(plainName(key))}: ${valueInWords(value)}.`,
  );
  return shortened(entries.join(" "));
}

function answerInWords(returns: Json | undefined): string {
  if (returns === undefined) return "succeeds";
  if (!isJsonObject(returns) || typeof returns.ok !== "boolean") return `answers with ${dataInWords(returns)}`;
  const { ok, ...rest } = returns;
  return `says ${ok ? "yes" : "no"}${Object.keys(rest).length > 0 ? `, with ${dataInWords(rest)}` : ""}`;
}

function dataInWords(data: Json): string {
  return shortened(isJsonObject(data) ? list(fieldsOf(data)) || "nothing" : valueInWords(data));
}

function fieldsOf(data: JsonObject): string[] {
  return Object.entries(data).map(([key, value]) => `${plainName(key)} ${valueInWords(value)}`);
}

function valueInWords(value: Json): string {
  if (typeof value === "boolean") return value ? "yes" : "no";
  if (typeof value !== "object") return typeof value === "string" ? `“${value}”` : String(value);
  if (isJsonObject(value)) return Object.keys(value).length > 0 ? `(${fieldsOf(value).join(", ")})` : "none";
  return value?.map(valueInWords).join(", ") || "none";
}

function shortened(text: string): string {
  return text.length > MAX_DATA_CHARS ? `${text.slice(0, MAX_DATA_CHARS)}…` : text;
}
