import type { Path } from "../../inputs/yaml/tree.ts";
import { isJsonObject, type Json, type JsonObject } from "../../model/values.ts";
import type { Tool } from "../draft.ts";
import { exampleOf, followed, joined, plainSchema, typeOf } from "./schemas.ts";

const METHODS = ["get", "put", "post", "delete", "patch"];

/** A tool for each operation. Its arguments are its path and query parameters, beside the keys of its body. */
export function* operationsIn(document: JsonObject): Generator<[Tool, Path]> {
  const roots = [document];
  for (const [route, written] of Object.entries(followed(document.paths, roots))) {
    const item = route.startsWith("x-") ? {} : followed(written, roots);
    for (const [method, operation] of Object.entries(item)) {
      if (!METHODS.includes(method) || !isJsonObject(operation)) continue;
      const inAddress = [item.parameters ?? [], operation.parameters ?? []]
        .flat()
        .map((parameter) => followed(parameter, roots))
        .filter((parameter) => parameter.in === "path" || parameter.in === "query")
        .map(({ name, schema, description, example, required, in: place }) => ({
          properties: {
            [String(name)]: {
              ...plainSchema(schema, roots),
              ...(typeof description === "string" && { description }),
              ...(example !== undefined && { example }),
            },
          },
          required: required === true || place === "path" ? [String(name)] : [],
        }));
      const body = plainSchema(mediaOf(operation.requestBody, roots).schema, roots);
      const inBody = (typeOf(body) ?? "object") === "object" ? body : { properties: { body } };
      const { description: _ofBody, example: _example, type: _type, ...all } = joined([...inAddress, inBody]);
      const [, success] =
        Object.entries(followed(operation.responses, roots)).find(([code]) => code.startsWith("2")) ?? [];
      const name =
        String(operation.operationId ?? `${method} ${route}`)
          .match(/[\p{L}\p{N}_.-]+/gu)
          ?.join("_") ?? "";
      const description = [operation.summary, operation.description].find((text) => typeof text === "string");
      const tool = {
        name,
        description,
        parameters: { type: "object", ...all },
        result: resultOf(mediaOf(success, roots), roots),
      };
      yield [tool, ["paths", route, method]];
    }
  }
}

function mediaOf(owner: Json | undefined, roots: Json[]): JsonObject {
  const kinds = Object.entries(followed(followed(owner, roots).content, roots));
  return followed((kinds.find(([kind]) => kind.includes("json")) ?? kinds[0])?.[1], roots);
}

function resultOf({ example, examples, schema }: JsonObject, roots: Json[]): Json | undefined {
  const named = followed(Object.values(followed(examples, roots))[0], roots).value;
  return example ?? named ?? (schema ? exampleOf(plainSchema(schema, roots, "writeOnly")) : undefined);
}
