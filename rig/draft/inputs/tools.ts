import { schemaFault } from "../../inputs/pack/arguments.ts";
import { InputError } from "../../inputs/problems.ts";
import { NAME } from "../../inputs/schema/shapes.ts";
import { readSource, type Source } from "../../inputs/yaml/source.ts";
import { dataOf, type Path, textsIn } from "../../inputs/yaml/tree.ts";
import { isJsonObject, type Json } from "../../model/values.ts";
import { quote } from "../../model/wording.ts";
import type { Tool } from "../draft.ts";
import { oneLine } from "./brief.ts";
import { operationsIn } from "./openapi.ts";
import { BadReference, plainSchema } from "./schemas.ts";

const MAX_TOOLS = 64;
const SHAPES = "Give OpenAI tools, as a list or under `tools`, or an OpenAPI 3 document.";

/** Reads OpenAI's tools, in the chat or the Responses shape, or OpenAPI 3. Throws an `InputError`. */
export function parseTools(text: string, file: string): Tool[] {
  const source = readSource(text, file);
  if (source.problems.length > 0) throw new InputError(source.problems);
  const tools: Tool[] = [];
  try {
    for (const [tool, path] of toolsIn(dataIn(text, source), source)) {
      const { name, description, parameters } = tool;
      if (!NAME.test(name))
        throw fault(
          source,
          path,
          `${quote(name)} is not a tool's name.`,
          "Give it a name of up to 80 letters, digits and underscores.",
        );
      if (tools.some((other) => other.name === name))
        throw fault(source, path, `Two tools are named ${quote(name)}.`, "Rename one.");
      if (tools.length === MAX_TOOLS)
        throw fault(
          source,
          path,
          `There are more than ${MAX_TOOLS} tools.`,
          "Keep only those that the agent is given.",
        );
      const broken = schemaFault(parameters);
      if (broken)
        throw fault(
          source,
          path,
          `The parameters of ${name} are not a JSON Schema of arguments. ${broken}`,
          "Correct them.",
        );
      tools.push({ ...tool, description: oneLine(description ?? "") || undefined });
    }
  } catch (error) {
    if (!(error instanceof BadReference)) throw error;
    const [, path = []] = [...textsIn(source.tree)].find(([typed]) => typed === error.reference) ?? [];
    throw fault(source, path, error.message, error.cure);
  }
  if (tools.length === 0) throw fault(source, [], "The file describes no function or operation.", SHAPES);
  // As they will be when they are read back from the draft's record.
  return JSON.parse(JSON.stringify(tools));
}

/** The pack's reader would take JSON's 1e3 for text. */
function dataIn(text: string, { tree }: Source): Json {
  try {
    return JSON.parse(text);
  } catch {
    return dataOf(tree);
  }
}

function* toolsIn(data: Json, source: Source): Generator<[Tool, Path]> {
  if (isJsonObject(data) && (data.openapi ?? data.swagger) !== undefined) {
    if (String(data.openapi).startsWith("3")) return yield* operationsIn(data);
    throw fault(source, [], "This is not OpenAPI 3.", "Convert it to OpenAPI 3.0 or 3.1.");
  }
  const key = ["tools", "functions"].find((name) => isJsonObject(data) && data[name]);
  const entries = key && isJsonObject(data) ? data[key] : data;
  for (const [index, entry] of [entries].flat().entries()) {
    const path = [...(key ? [key] : []), index];
    if (!isJsonObject(entry)) throw fault(source, path, "This is not a tool.", SHAPES);
    // Such as web_search, which the model's own host runs.
    if (!entry.function && !entry.parameters && !/function/i.test(String(entry.type ?? "function"))) continue;
    const { name, description, parameters, ...rest } = isJsonObject(entry.function) ? entry.function : entry;
    if (typeof name !== "string") throw fault(source, path, "This tool has no name.", SHAPES);
    const schema = parameters ?? rest.input_schema ?? rest.inputSchema ?? {};
    if (!isJsonObject(schema))
      throw fault(source, path, `The parameters of ${quote(name)} are not a JSON Schema.`, "Write them as an object.");
    const plain = { type: "object", ...plainSchema(schema, [schema, data]) };
    yield [{ name, description: typeof description === "string" ? description : undefined, parameters: plain }, path];
  }
}

function fault(source: Source, path: Path, cause: string, cure: string): InputError {
  return new InputError([source.at(path, { cause, cure })]);
}
