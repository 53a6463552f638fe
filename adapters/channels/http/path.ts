import { isJsonObject, type Json } from "../../../rig/model/values.ts";
import { count, list, quote } from "../../../rig/model/wording.ts";

const SHOWN_KEYS = 12;

/** Keys joined by dots. An index, or `*` for every item, stands as a key or in brackets. */
export const PATH = /^([^.[\]]+|\[(\d+|\*)\])(\.[^.[\]]+|\[(\d+|\*)\])*$/;

/** `missing` says where the path left the answer, and what was there instead. */
export type Lookup = { value: Json } | { missing: string };

export function lookUp(answer: Json, path: string): Lookup {
  return walk(answer, path.split(/[.[\]]/).filter(Boolean), 0);
}

function walk(value: Json, steps: string[], depth: number): Lookup {
  const step = steps[depth];
  if (step === undefined) return { value };
  if (step === "*" && Array.isArray(value)) {
    const items = value.map((item) => walk(item, steps, depth + 1));
    const found = items.flatMap((item) => ("value" in item ? item.value : []));
    return items.some((item) => "value" in item) ? { value: found } : (items[0] ?? { value: [] });
  }
  const next = childOf(value, step);
  if (next !== undefined) return walk(next, steps, depth + 1);
  return { missing: `${depth === 0 ? "the answer" : steps.slice(0, depth).join(".")} is ${shapeOf(value)}` };
}

function childOf(value: Json, step: string): Json | undefined {
  if (Array.isArray(value)) return /^\d+$/.test(step) ? value[Number(step)] : undefined;
  return isJsonObject(value) && Object.hasOwn(value, step) ? value[step] : undefined;
}

/** Names keys and never values, which can be secrets. */
export function shapeOf(value: Json): string {
  if (Array.isArray(value)) return `a list of ${count(value.length, "item")}`;
  if (!isJsonObject(value)) return value === null ? "null" : `a ${typeof value}`;
  const keys = Object.keys(value);
  if (keys.length === 0) return "an empty object";
  const shown = keys.slice(0, SHOWN_KEYS).map((key) => quote(key, 40));
  if (keys.length > SHOWN_KEYS) shown.push(`${keys.length - SHOWN_KEYS} more`);
  return `an object with the ${keys.length === 1 ? "key" : "keys"} ${list(shown)}`;
}
