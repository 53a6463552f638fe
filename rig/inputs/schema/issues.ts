// Turns zod's issues into problems that an author can act on.
import type { z } from "zod";
import { list, quote } from "../../model/wording.ts";
import { type Fault, fold, MAX_PROBLEMS, nearest, type Problem, suggest } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { QUOTE_IT } from "../yaml/traps.ts";
import { dataOf, isMap, type Path, type Tree, valueAt } from "../yaml/tree.ts";

type Issue = z.core.$ZodIssue;

/** A file is read once, so compiling its schemas would cost more than it saves. */
export const UNCOMPILED = { jitless: true };

const TYPE_NAMES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
};

interface Leeway {
  /** Whether to let the value at this path be. */
  excuses?: (path: Path) => boolean;
  /** Further keys at `base`, which another schema reads. */
  siblings?: string[];
}

/** Parses `value`, which stands at `base` in the source. */
export function parseAt<T>(
  source: Source,
  base: Path,
  schema: z.ZodType<T>,
  value: unknown,
  { excuses, siblings = [] }: Leeway = {},
): { value?: T; problems: Problem[] } {
  const result = schema.safeParse(value, { ...UNCOMPILED, error: defaultCure });
  if (result.success) return { value: result.data, problems: [] };
  const issues = flattened(result.error.issues, base)
    .filter((issue) => issue.code === "unrecognized_keys" || !excuses?.(issue.path))
    .map((issue) =>
      issue.code === "unrecognized_keys" && issue.path.length === base.length
        ? { ...issue, message: [issue.message, ...siblings].join(" ") }
        : issue,
    );
  return { problems: withoutEchoes(issues.slice(0, MAX_PROBLEMS)).flatMap((issue) => problemsOf(issue, source)) };
}

/** For schemas that give no cure of their own. The message of an unknown key is the known ones. */
function defaultCure(issue: z.core.$ZodRawIssue): string | undefined {
  switch (issue.code) {
    case "unrecognized_keys":
      return Object.keys((issue.inst as z.ZodObject).shape).join(" ");
    case "invalid_type":
      return `Write ${TYPE_NAMES[issue.expected] ?? "keys and values"} here.`;
    case "invalid_value":
      return `Use ${list(issue.values.map(String), "or")}.`;
    case "too_small":
      return issue.origin === "number" ? `Write ${issue.minimum} or more.` : "Give it a value, or remove it.";
    case "too_big":
      return `The most that it takes is ${issue.maximum}.`;
    case "invalid_format":
      return issue.format === "url" ? "Write a whole URL, with its scheme and host." : "Check it against the docs.";
    default:
      return "Check it against the docs.";
  }
}

function flattened(issues: readonly Issue[], base: Path): Issue[] {
  return issues.flatMap((issue) => {
    const path = [...base, ...issue.path];
    const used = issue.code === "invalid_union" ? issue.errors.find((form) => !form.some(isOtherShape)) : undefined;
    return used ? flattened(used, path) : [{ ...issue, path }];
  });
}

function isOtherShape(issue: Issue): boolean {
  if (issue.path.length > 0) return false;
  if (issue.code === "invalid_union") return issue.errors.every((form) => form.some(isOtherShape));
  return issue.code === "invalid_type";
}

/** A misspelt key also leaves the real one missing, which needs no message of its own. */
function withoutEchoes(issues: Issue[]): Issue[] {
  const explained = new Set<string>();
  for (const issue of issues) {
    if (issue.code !== "unrecognized_keys") continue;
    explained.add(issue.path.join("\n"));
    for (const key of issue.keys.slice(0, MAX_PROBLEMS)) {
      explained.add([...issue.path, nearest(key, issue.message.split(" "))].join("\n"));
    }
  }
  return issues.filter((issue) => issue.code === "unrecognized_keys" || !explained.has(issue.path.join("\n")));
}

function problemsOf(issue: Issue, source: Source): Problem[] {
  if (issue.code === "unrecognized_keys") {
    const known = issue.message.split(" ");
    return issue.keys
      .slice(0, MAX_PROBLEMS)
      .map((key) => source.at([...issue.path, key], unknownKey(key, known), "key"));
  }
  const cure = issue.code === "custom" ? issue.params?.cure : undefined;
  if (typeof cure === "string") return [source.at(issue.path, { cause: issue.message, cure })];
  // A list may have been written as one value.
  const isBare = typeof issue.path.at(-1) === "number" && valueAt(source.tree, issue.path) === undefined;
  const path = isBare ? issue.path.slice(0, -1) : issue.path;
  return [source.at(path, wrongValue({ ...issue, path }, valueAt(source.tree, path)))];
}

function unknownKey(key: string, known: string[]): Fault {
  if (known.some((one) => fold(one) === fold(key))) {
    return { cause: `${quote(key)} is given twice, in two spellings.`, cure: "Remove one of them." };
  }
  if (known.includes("say") && /^\p{Lu}|\s/u.test(key) && nearest(key, known) === undefined) {
    return { cause: `YAML reads ${quote(key)} as a key, because a colon follows it.`, cure: QUOTE_IT };
  }
  const inUri = fold(key) === "transport" && known.includes("uri") && known.includes("proxy");
  const cure = inUri ? "Put it in the uri, such as sip:orders@example.com;transport=tcp." : suggest(key, known);
  return { cause: `${quote(key)} is not a key here.`, cure };
}

function wrongValue(issue: Issue, value: Tree | undefined): Fault {
  const subject = subjectOf(issue.path);
  const cure = issue.message;
  if (value === undefined) return { cause: `${subject} is missing.`, cure: `Add it. ${cure}` };
  if (value === null || (Array.isArray(value) && value.length === 0)) return { cause: `${subject} is empty.`, cure };
  if (issue.code === "too_small" && Array.isArray(value)) return { cause: `${subject} has too few items.`, cure };
  if (issue.code === "invalid_key") return { cause: `${subject} cannot be a key here.`, cure };
  if (!isOtherShape({ ...issue, path: [] })) return { cause: `${subject} is not valid.`, cure };
  const shape = Array.isArray(value) ? "a list" : isMap(value) ? "keys and values" : shapeOfOne(value);
  return { cause: `${subject} cannot be ${shape}.`, cure };
}

function shapeOfOne(value: Tree): string {
  const data = dataOf(value);
  if (typeof data === "string") return "text";
  return typeof data === "number" ? "a number" : String(data);
}

function subjectOf(path: Path): string {
  const last = path.at(-1);
  if (last === undefined) return "The file";
  return typeof last === "number" ? `Item ${last + 1} of ${subjectOf(path.slice(0, -1))}` : quote(String(last));
}
