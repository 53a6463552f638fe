import { isJsonObject, type Json } from "../../../rig/model/values.ts";

const PLACEHOLDER = /\{(text|callId|from|messages|session)\}/g;

export type Placeholder = "text" | "callId" | "from" | "messages" | "session";
export type Values = Record<Placeholder, Json | undefined>;

export function uses(template: Json, name: Placeholder): boolean {
  if (typeof template === "string") return template.includes(`{${name}}`);
  return typeof template === "object" && Object.values(template ?? {}).some((item) => uses(item, name));
}

/**
 * Fills a template's strings in one pass, so that the caller's words can neither change its shape nor be filled in turn.
 * A string that is only a placeholder takes the value's own type, and is left out while there is no value.
 */
export function fill(template: Json, values: Values): Json | undefined {
  if (Array.isArray(template)) return template.map((item) => fill(item, values)).filter((item) => item !== undefined);
  if (isJsonObject(template)) {
    const entries = Object.entries(template).map(([key, item]) => [key, fill(item, values)]);
    return Object.fromEntries(entries.filter(([, item]) => item !== undefined));
  }
  if (typeof template !== "string") return template;
  if (template.match(PLACEHOLDER)?.[0] === template) return values[template.slice(1, -1) as Placeholder];
  return template.replace(PLACEHOLDER, (_, name: Placeholder) => asText(values[name] ?? ""));
}

export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
