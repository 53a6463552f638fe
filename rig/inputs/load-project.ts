import { dirname, isAbsolute, join } from "node:path";
import type { z } from "zod";
import { type Environment, expand, unsetFault, unsetIn } from "./agent/variables.ts";
import { isHttpUrl } from "./agent/world.ts";
import { parseFile } from "./parse-file.ts";
import { type Fault, InputError } from "./problems.ts";
import { projectSchema } from "./project/schema.ts";
import { readInput } from "./read-file.ts";
import { readSource, type Source } from "./yaml/source.ts";

export type Project = z.output<typeof projectSchema> & { source: Source };

/** Reads a project file, or the `sidetone.yaml` in a folder. Throws an `InputError` with every problem in it. */
export async function loadProject(path: string): Promise<Project> {
  const { file, text } = readInput(path, "project");
  return parseProject(text, file);
}

export function parseProject(text: string, file: string): Project {
  const source = readSource(text, file);
  return { ...parseFile(source, projectSchema, []), source };
}

/** A path in the file is from its own folder. */
export function pathIn({ source }: Project, written: string): string {
  const path = written.replaceAll("\\", "/");
  return isAbsolute(path) ? path : join(dirname(source.file), path);
}

/** The address is a secret, so no message quotes it. */
export function webhookOf({ outputs, source }: Project, env: Environment): string | undefined {
  if (!outputs?.webhook) return undefined;
  const refusal = (fault: Fault) => new InputError([source.at(["outputs", "webhook"], fault)]);
  const [unset] = unsetIn(outputs.webhook, env).map(unsetFault);
  if (unset) throw refusal({ ...unset, cure: `${unset.cure} Or add --no-webhook.` });
  const url = expand(outputs.webhook, env).trim();
  if (!isHttpUrl(url) || url.includes("${")) {
    throw refusal({
      cause: "The webhook is not a URL.",
      cure: 'Write "${NAME}", and set NAME to a whole https:// URL.',
    });
  }
  if (new URL(url).username || new URL(url).password) {
    throw refusal({
      cause: "The webhook's URL has a user name or password.",
      cure: "Put its secret in the path or query.",
    });
  }
  return url;
}
