import { isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";

export type Quotable = { args: Json; state: JsonObject };

const QUOTATION = /\{((?:args|state)(?:\.[^.{}]+)*)\}/g;
const WHOLE_QUOTATION = new RegExp(`^${QUOTATION.source}$`);

/** Fills in `{args.x}` and `{state.x}`. Only the rule's own text is read for them, never what it quotes. */
export function expand(template: Json, sources: Quotable): Json {
  if (Array.isArray(template)) return template.map((item) => expand(item, sources));
  if (isJsonObject(template)) return expandObject(template, sources);
  if (typeof template !== "string") return template;
  const whole = WHOLE_QUOTATION.exec(template)?.[1];
  if (whole) return lookUp(sources, whole);
  return template.replace(QUOTATION, (_, path: string) => {
    const value = lookUp(sources, path) ?? "";
    return typeof value === "string" ? value : JSON.stringify(value);
  });
}

export function expandObject(template: JsonObject, sources: Quotable): JsonObject {
  return Object.fromEntries(Object.entries(template).map(([key, value]) => [key, expand(value, sources)]));
}

function lookUp(root: Json, path: string): Json {
  return path.split(".").reduce<Json>((value, key) => {
    if (typeof value !== "object" || value === null || !Object.hasOwn(value, key)) return null;
    return (value as JsonObject)[key] ?? null;
  }, root);
}
