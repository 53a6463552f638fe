import { createRequire } from "node:module";
import type { Ajv2020, ErrorObject, ValidateFunction } from "ajv/dist/2020.js";
import { messageOf } from "../../model/errors.ts";
import type { WorldSpec } from "../../model/pack.ts";
import type { Json, JsonObject } from "../../model/values.ts";
import { list, quote } from "../../model/wording.ts";

const MAX_CHOICES_SHOWN = 12;
const validators = new WeakMap<JsonObject, ValidateFunction>();
let ajv: Ajv2020 | undefined;

/** Most packs have no schema, and should not wait for the validator to load. */
function newAjv(): Ajv2020 {
  const require = createRequire(import.meta.url);
  const Ajv: typeof Ajv2020 = require("ajv/dist/2020.js");
  // A misspelt keyword stays an error, because it would otherwise check nothing.
  const made = new Ajv({ strictTypes: false, strictTuples: false, addUsedSchema: false, keywords: ["example"] });
  return require("ajv-formats")(made);
}

function validatorOf(parameters: JsonObject): ValidateFunction {
  // Tools are often described in draft 7, which differs from 2020-12 in nothing that passes unnoticed.
  const { $schema: _dialect, ...schema } = parameters;
  ajv ??= newAjv();
  const known = validators.get(parameters);
  if (known) return known;
  // Schemas copied from OpenAPI carry extensions, which ask nothing of the arguments.
  for (const [, key = ""] of JSON.stringify(schema).matchAll(/"(x-[\w-]+)":/g)) {
    if (!ajv.RULES.keywords[key]) ajv.addKeyword(key);
  }
  const validator = ajv.compile(schema);
  validators.set(parameters, validator);
  return validator;
}

/** Why this is no JSON Schema of a tool's arguments, if it is not. */
export function schemaFault(parameters: JsonObject): string | undefined {
  if (parameters.type !== "object") return "Its type is not object.";
  try {
    validatorOf(parameters);
    return undefined;
  } catch (error) {
    const format = /^unknown format "(.*?)"/.exec(messageOf(error))?.[1];
    if (format) return `The format ${quote(format)} is not one that can be checked: use a pattern in its place.`;
    if (/"type":(?:\[(?:"\w+",)*)?null/.test(JSON.stringify(parameters))) return 'The type "null" needs its quotes.';
    return `It has a fault: ${messageOf(error).replace(/^(?:strict mode|schema is invalid): /, "")}.`;
  }
}

/** How the arguments break the tool's schema, in words that the agent's model can act on. */
export function argumentFault(world: WorldSpec | undefined, tool: string, args: Json): string | undefined {
  const parameters = world?.definitions?.[tool]?.parameters;
  const validator = parameters && validatorOf(parameters);
  const error = validator && !validator(args) ? validator.errors?.at(-1) : undefined;
  return error && `The arguments of ${tool} do not fit its schema: ${inWords(error)}.`;
}

function inWords({ instancePath, keyword, params, message }: ErrorObject): string {
  const path = instancePath.split("/").slice(1);
  const named = (...more: string[]) => quote([...path, ...more].join("."), 80);
  if (keyword === "required") return `${named(params.missingProperty)} is missing`;
  if (keyword === "additionalProperties") return `${named(params.additionalProperty)} is not one of them`;
  const subject = path.length > 0 ? named() : "they";
  if (keyword !== "enum" || params.allowedValues.length > MAX_CHOICES_SHOWN) return `${subject} ${message}`;
  const choices = (params.allowedValues as Json[]).map((choice) => JSON.stringify(choice));
  return `${subject} must be ${list(choices, "or")}`;
}
