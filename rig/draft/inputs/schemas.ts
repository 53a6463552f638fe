// Other programs' JSON Schemas, as a pack can hold them.

import { distinct } from "../../model/collections.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";

/** A reference that cannot be followed. */
export class BadReference extends Error {
  readonly reference: string;
  readonly cure: string;

  constructor(reference: string, cause: string, cure: string) {
    super(`The reference ${quote(reference)} ${cause}`);
    this.reference = reference;
    this.cure = cure;
  }
}

const MAX_DEPTH = 8;
const MAX_SCHEMAS = 2000;
const KEPT = `type description enum const default example examples required pattern minLength maxLength minimum maximum
  exclusiveMinimum exclusiveMaximum multipleOf minItems maxItems uniqueItems minProperties maxProperties`.split(/\s+/);
const FORMATS = /^(?:date|time|date-time|duration|email|uri|uuid|hostname|ipv4|ipv6)$/;

/** Follows `$ref`s to the first of `roots` that has their target. Nothing is fetched. */
export function followed(value: Json | undefined, roots: Json[]): JsonObject {
  const seen = new Set<string>();
  let at = isJsonObject(value) ? value : {};
  while (typeof at.$ref === "string") {
    const { $ref: reference, ...beside } = at;
    if (!reference.startsWith("#")) {
      throw new BadReference(reference, "leads out of this file, and nothing is fetched.", "Bundle it into one file.");
    }
    const keys = new URLSearchParams(`p=${reference.replace(/[+&]/g, encodeURIComponent)}`).get("p")?.split("/") ?? [];
    const step = (parent: Json | undefined, key: string) => {
      const name = key.replaceAll("~1", "/").replaceAll("~0", "~");
      return parent && typeof parent === "object" && Object.hasOwn(parent, name)
        ? (parent as JsonObject)[name]
        : undefined;
    };
    const target = roots.map((root) => keys.slice(1).reduce<Json | undefined>(step, root)).find(isJsonObject);
    if (!target || seen.has(reference)) throw new BadReference(reference, "leads to nothing.", "Correct it.");
    seen.add(reference);
    at = { ...target, ...beside };
  }
  return at;
}

/** References are written out, and OpenAPI's own keywords translated or left out. A recursive part takes anything. */
export function plainSchema(schema: Json | undefined, roots: Json[], leaveOut = "readOnly"): JsonObject {
  let room = MAX_SCHEMAS;
  const convert = (value: Json | undefined, above: Json[], depth: number): JsonObject => {
    const reference = isJsonObject(value) ? value.$ref : undefined;
    if (depth > MAX_DEPTH || (reference && above.includes(reference))) return {};
    if (--room < 0)
      throw new BadReference(
        String(reference ?? above.at(-1) ?? "#"),
        `makes a schema of more than ${MAX_SCHEMAS} parts.`,
        "Keep only what the agent sends.",
      );
    const given = followed(value, roots);
    const inner = (part: Json | undefined) => convert(part, reference ? [...above, reference] : above, depth + 1);
    const plain: JsonObject = Object.fromEntries(Object.entries(given).filter(([key]) => KEPT.includes(key)));
    if (typeof given.format === "string" && FORMATS.test(given.format)) plain.format = given.format;
    if (!Array.isArray(plain.examples)) delete plain.examples;
    if (!Array.isArray(plain.required)) delete plain.required;
    if (given.nullable === true && typeof plain.type === "string") plain.type = [plain.type, "null"];
    for (const [exclusive, bound] of [
      ["exclusiveMinimum", "minimum"],
      ["exclusiveMaximum", "maximum"],
    ] as const) {
      if (typeof plain[exclusive] !== "boolean") continue;
      if (plain[exclusive] && plain[bound] !== undefined) plain[exclusive] = plain[bound];
      else delete plain[exclusive];
    }
    if (isJsonObject(given.properties)) {
      const all = Object.entries(given.properties);
      const unsent = all.filter(([, part]) => followed(part, roots)[leaveOut] === true).map(([name]) => name);
      plain.properties = Object.fromEntries(
        all.flatMap(([name, part]) => (unsent.includes(name) ? [] : [[name, inner(part)]])),
      );
      if (Array.isArray(plain.required))
        plain.required = plain.required.filter((name) => !unsent.includes(String(name)));
    }
    if (isJsonObject(given.items)) plain.items = inner(given.items);
    if (given.additionalProperties === false) plain.additionalProperties = false;
    // With keywords left out, two branches of a oneOf could both fit.
    const branches = given.anyOf ?? given.oneOf;
    if (Array.isArray(branches)) plain.anyOf = branches.map(inner);
    const { required, ...rest } = Array.isArray(given.allOf) ? joined([...given.allOf.map(inner), plain]) : plain;
    return Array.isArray(required) && required.length > 0 ? { ...rest, required } : rest;
  };
  return convert(schema, [], 0);
}

/** One schema with the properties of all. */
export function joined(schemas: JsonObject[]): JsonObject {
  const { additionalProperties: _closed, required: _last, ...all }: JsonObject = Object.assign({}, ...schemas);
  const properties = schemas.flatMap((schema) => Object.entries(propertiesOf(schema)));
  const required = distinct(schemas.flatMap(requiredOf));
  return {
    ...all,
    ...(properties.length > 0 && { properties: Object.fromEntries(properties) }),
    ...(required.length > 0 && { required }),
  };
}

export function propertiesOf(schema: JsonObject): Record<string, JsonObject> {
  return isJsonObject(schema.properties) ? (schema.properties as Record<string, JsonObject>) : {};
}

export function requiredOf(schema: JsonObject): string[] {
  return Array.isArray(schema.required) ? schema.required.map(String) : [];
}

export function typeOf(schema: JsonObject | undefined): Json | undefined {
  return [schema?.type ?? []].flat().find((type) => type !== "null");
}

const BY_FORMAT: Record<string, string> = {
  date: "2031-03-14",
  time: "15:30:00Z",
  "date-time": "2031-03-14T15:30:00Z",
  email: "caller@example.com",
  uuid: "3f2c8a10-5b7e-4d21-9c64-0a1b2c3d4e5f",
};
const DIGITS = "7392041586";

/** A value that the schema gives or suggests. It may not fit a pattern. */
export function exampleOf(schema: JsonObject): Json {
  const first = (values: Json | undefined) => (Array.isArray(values) ? values[0] : undefined);
  const given = schema.const ?? schema.example ?? first(schema.examples) ?? schema.default ?? first(schema.enum);
  if (given !== undefined && given !== null) return given;
  const branch = first(schema.anyOf);
  const type = typeOf(schema);
  if (type === "object" || schema.properties) {
    return Object.fromEntries(Object.entries(propertiesOf(schema)).map(([name, part]) => [name, exampleOf(part)]));
  }
  if (isJsonObject(branch)) return exampleOf(branch);
  if (type === "array") return isJsonObject(schema.items) ? [exampleOf(schema.items)] : [];
  if (type === "boolean") return true;
  if (type === "integer" || type === "number")
    return Math.min(Math.max(2, Number(schema.minimum ?? 0)), Number(schema.maximum ?? Number.POSITIVE_INFINITY));
  const digits = /^\^?(?:\\d|\[0-9\])\{(\d\d?)/.exec(String(schema.pattern))?.[1];
  return BY_FORMAT[String(schema.format)] ?? (digits ? DIGITS.repeat(10).slice(0, Number(digits)) : "example");
}
