import { isJsonObject, type Json, type JsonObject } from "../../../rig/model/values.ts";

function valueAt(value: Json | undefined, path: string[]): Json | undefined {
  return path.reduce((parent, key) => (isJsonObject(parent) ? parent[key] : undefined), value);
}

export function textAt(value: Json | undefined, ...path: string[]): string | undefined {
  const found = valueAt(value, path);
  return typeof found === "string" ? found : undefined;
}

export function objectAt(value: Json | undefined, ...path: string[]): JsonObject {
  const found = valueAt(value, path);
  return isJsonObject(found) ? found : {};
}

export function objectsIn(value: Json | undefined): JsonObject[] {
  return Array.isArray(value) ? value.filter(isJsonObject) : [];
}

/** Platforms carry a tool's arguments and result as JSON inside a string. Other text stays text. */
export function parsed(value: Json | undefined): Json | undefined {
  try {
    return typeof value === "string" ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

export function written(value: Json | undefined): string {
  return typeof value === "string" ? value : JSON.stringify(value ?? {});
}
