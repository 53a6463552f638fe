import type { z } from "zod";
import { InputError, type Problem } from "./problems.ts";
import { parseAt } from "./schema/issues.ts";
import { format } from "./schema/values.ts";
import type { Source } from "./yaml/source.ts";
import { valueAt } from "./yaml/tree.ts";

/** Gives the file's content, or throws with the problems of its typing, of its schema and from `others`, all at once. */
export function parseFile<T>(source: Source, schema: z.ZodType<T>, others: Problem[]): T {
  // A newer format may have any number of keys that this version lacks.
  const version = parseAt(source, ["format"], format, valueAt(source.tree, ["format"]));
  if (version.problems.length > 0) throw new InputError(version.problems);

  const { value, problems } = parseAt(source, [], schema, source.tree);
  // A value that YAML misread is wrong in other ways too, which would only distract.
  const misread = new Set(source.problems.map(({ line }) => line));
  const all = [...source.problems, ...[...problems, ...others].filter(({ line }) => !misread.has(line))];
  if (value === undefined || all.length > 0) throw new InputError(all);
  return value;
}
