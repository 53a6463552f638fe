// A protocol's schema expects JSON. Its JSON Schema says which of the values that were typed are numbers or text.
import { z } from "zod";
import { isJsonObject, type Json } from "../../model/values.ts";
import type { Protocol } from "../../ports/channel.ts";
import { respelled } from "../schema/shapes.ts";
import { flagOf } from "../schema/values.ts";
import { dataOf, isMap, type Tree, textOf } from "../yaml/tree.ts";
import { type Environment, expand } from "./variables.ts";

export type Outline = z.core.JSONSchema.JSONSchema;

export const FILE_PATH = "file-path";

/** A setting that names a file. Its path starts from the agent file's folder, unless it starts with a variable. */
export function fileSetting(cure: string) {
  return z.string({ error: cure }).min(1, cure).meta({ format: FILE_PATH });
}

export function outlineOf({ settings }: Pick<Protocol, "settings">): Outline {
  return z.toJSONSchema(settings, { io: "input", unrepresentable: "any" });
}

function inner(outline: z.core.JSONSchema._JSONSchema | z.core.JSONSchema._JSONSchema[] | undefined): Outline {
  return typeof outline === "object" && !Array.isArray(outline) ? outline : {};
}

function under(outline: Outline, key: string): Outline {
  const { properties = {} } = outline;
  return inner(Object.hasOwn(properties, key) ? properties[key] : outline.additionalProperties);
}

/** The text that stands for a key that is left out, such as a hosted service's address. */
export function defaultOf(outline: Outline, key: string): string {
  return String(under(outline, key).default ?? "");
}

function typed(text: string, { type }: Outline): Json {
  if (type === "boolean") return flagOf(text) ?? text;
  return (type === "number" || type === "integer") && /^-?\d+(?:\.\d+)?$/.test(text) ? Number(text) : text;
}

/** The settings as written, with the protocol's own keys respelled and `${NAME}` unexpanded. */
export function settingsOf(tree: Tree, outline: Outline): Json {
  if (outline.type === undefined || tree === null) return dataOf(tree);
  const text = textOf(tree);
  if (outline.type === "array") {
    const items = text?.split(/\s*,\s*/) ?? [tree].flat();
    return items.map((item) => settingsOf(item, inner(outline.items)));
  }
  if (text !== undefined) return typed(text, outline);
  if (!isMap(tree)) return dataOf(tree);
  const entries = Object.entries(respelled(tree, Object.keys(outline.properties ?? {})));
  return Object.fromEntries(entries.map(([key, value]) => [key, settingsOf(value, under(outline, key))]));
}

export function expanded(settings: Json, outline: Outline, env: Environment): Json {
  return withTexts(settings, outline, (text, own) => typed(expand(text, env), own));
}

/** The settings, with each `fileSetting` changed. */
export function withFiles(settings: Json, outline: Outline, change: (path: string) => string): Json {
  return withTexts(settings, outline, (text, { format }) => (format === FILE_PATH ? change(text) : text));
}

function withTexts(settings: Json, outline: Outline, change: (text: string, own: Outline) => Json): Json {
  if (typeof settings === "string") return change(settings, outline);
  if (Array.isArray(settings)) return settings.map((item) => withTexts(item, inner(outline.items), change));
  if (!isJsonObject(settings)) return settings;
  const entries = Object.entries(settings);
  return Object.fromEntries(entries.map(([key, value]) => [key, withTexts(value, under(outline, key), change)]));
}
