// The parts that answers are made of. Every key is required and every map is a list, as strict JSON Schema modes demand.
import { z } from "zod";
import { isJsonObject, type Json, type JsonObject, merged } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";
import { oneLine } from "../inputs/brief.ts";

const MAX_TEXT_CHARS = 300;
const MAX_KEY_DEPTH = 5;

export const texts = (most: number) => z.array(z.string()).max(most);
export const pairs = z
  .array(z.object({ key: z.string(), value: z.union([z.string(), z.number(), z.boolean()]) }))
  .max(8);
export type Pairs = z.output<typeof pairs>;

/** `given` in its shape, with each text on one line, or what is wrong with it. `defaults` stand in for what may be left out. */
export function shaped<Value>(given: Json, shape: z.ZodType<Value>, defaults: JsonObject = {}): Value | string {
  const present = isJsonObject(given) ? Object.entries(given).filter(([, value]) => value !== null) : [];
  const parsed = shape.safeParse({ ...defaults, ...Object.fromEntries(present) });
  const [issue] = parsed.error?.issues ?? [];
  if (issue) return `The answer's ${issue.path.map(String).join(".")} is missing, or is not as the schema has it.`;
  let long: string | undefined;
  const tidy = JSON.parse(JSON.stringify(parsed.data), (_, value) => {
    if (typeof value !== "string") return value;
    if (value.length > MAX_TEXT_CHARS) long ??= value;
    return oneLine(value);
  });
  return long === undefined ? tidy : `${quote(long, 40)} has more than ${MAX_TEXT_CHARS} characters.`;
}

/** Reads the list under `key`, whose items stand or fall by themselves. */
export async function eachItem(
  answer: JsonObject,
  key: string,
  most: number,
  take: (item: Json) => Promise<string | undefined> | string | undefined,
): Promise<string[]> {
  const items = answer[key];
  if (!Array.isArray(items)) return [`The answer has no list of ${key}.`];
  const faults: (string | undefined)[] = items.length > most ? [`The answer has more than ${most} ${key}.`] : [];
  for (const item of items.slice(0, most)) faults.push(await take(item));
  return faults.filter((fault) => fault !== undefined);
}

/** `order.status` is a key in a map, and `items.0.name` one in a list's first item. */
export function objectOf(given: Pairs): JsonObject {
  const nested = given.map(({ key, value }) => {
    const steps = key.split(".").filter(Boolean).slice(0, MAX_KEY_DEPTH);
    return steps.reduceRight<Json>((inner, step) => ({ [step]: inner }), value);
  });
  const withLists = (value: Json): Json => {
    if (!isJsonObject(value)) return value;
    const isList = Object.keys(value).every((key) => /^\d+$/.test(key));
    return isList ? Object.values(value).map(withLists) : inside(value);
  };
  const inside = (map: JsonObject) =>
    Object.fromEntries(Object.entries(map).map(([key, value]) => [key, withLists(value)]));
  return inside(nested.filter(isJsonObject).reduce(merged, {}));
}

/** Models write "None" where they were asked for nothing. */
export function assumed(text: string): string[] {
  return text.split(" ").length < 3 ? [] : [text];
}
