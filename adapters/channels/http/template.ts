import { isJsonObject, type Json } from "../../../rig/model/values.ts";

/** By the name of each placeholder. Any other word in braces is left as it is. */
export type Values = Record<string, Json | undefined>;

export function uses(template: Json, name: string): boolean {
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
  const whole = Object.keys(values).find((name) => template === `{${name}}`);
  return whole === undefined ? fillText(template, values) : values[whole];
}

export function fillText(template: string, values: Values, encode = (text: string) => text): string {
  return template.replace(/\{(\w+)\}/g, (placeholder, name: string) =>
    Object.hasOwn(values, name) ? encode(asText(values[name] ?? "")) : placeholder,
  );
}

export function asText(value: Json): string {
  return typeof value === "string" ? value : JSON.stringify(value);
}
