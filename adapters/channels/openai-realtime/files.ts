// Read as the settings are, so that a fault is found before any call and every call of a run has the same agent.
import { isUtf8 } from "node:buffer";
import { readFileSync, statSync } from "node:fs";
import { z } from "zod";
import { FILE_PATH, fileSetting } from "../../../rig/inputs/agent/settings.ts";
import { InputError } from "../../../rig/inputs/problems.ts";
import { MAX_FILE_BYTES, readSource } from "../../../rig/inputs/yaml/source.ts";
import { dataOf } from "../../../rig/inputs/yaml/tree.ts";
import { messageOf } from "../../../rig/model/errors.ts";
import { isJsonObject, type Json, type JsonObject } from "../../../rig/model/values.ts";

const SESSION_CURE = "Give the path of a JSON file with the session, or the session's keys.";

export const sessionSetting = z
  .union([z.string().min(1, SESSION_CURE), z.record(z.string(), z.unknown())], { error: SESSION_CURE })
  .transform(reporting((given) => bare(typeof given === "string" ? dataIn(given) : (given as JsonObject))))
  .meta({ format: FILE_PATH });

export const instructionsSetting = fileSetting("Give the path of a text file with the instructions.")
  .transform(reporting(textIn))
  .meta({ format: FILE_PATH });

function reporting<Given, Value>(read: (given: Given) => Value) {
  return (given: Given, context: z.RefinementCtx): Value => {
    try {
      return read(given);
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
      return z.NEVER;
    }
  };
}

function textIn(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile())
    throw new Error(`Give the path of a file, from the agent file's folder. There is none at ${file}.`);
  if (stats.size > MAX_FILE_BYTES) throw new Error(`Keep ${file} under 1 MiB.`);
  const bytes = readFileSync(file);
  const text = new TextDecoder().decode(bytes);
  if (!isUtf8(bytes) || text.includes("\0")) throw new Error(`Save ${file} with the encoding UTF-8.`);
  if (text.trim() === "") throw new Error(`Fill in ${file}, which is empty.`);
  return text.replace(/\r\n?/g, "\n");
}

function dataIn(file: string): Json {
  const text = textIn(file);
  try {
    return JSON.parse(text);
  } catch {
    // The agent file's own reader takes YAML too, and can say where a fault is.
    try {
      const { tree, problems } = readSource(text, file);
      if (problems.length > 0) throw new InputError(problems);
      return dataOf(tree);
    } catch (error) {
      const problem = error instanceof InputError ? error.problems[0] : undefined;
      throw problem ? new Error(`Correct line ${problem.line} of ${file}. ${problem.cause} ${problem.cure}`) : error;
    }
  }
}

/** People keep a session by itself, in a `session.update` event, or in the request for a client secret. */
function bare(data: Json): JsonObject {
  if (!isJsonObject(data)) throw new Error("Give the session as an object, with keys such as instructions and tools.");
  return isJsonObject(data.session) ? data.session : data;
}
