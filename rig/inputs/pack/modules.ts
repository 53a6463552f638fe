import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import type { ModuleRule } from "../../model/module.ts";
import type { CheckSpec, Pack } from "../../model/pack.ts";
import { variablesIn } from "../agent/variables.ts";
import { moduleFileFault } from "../module-file.ts";
import { fold, InputError, type Problem } from "../problems.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, textsIn, valueAt } from "../yaml/tree.ts";
import { clipPath } from "./clips.ts";

const SECRET_KEY = /(?:apikey|token|password|secret|authorization)$/;

/** The files of a pack's check modules. */
export function moduleFiles(pack: Pack): string[] {
  return [...new Set(placedModules(pack).map(({ rule }) => rule.file))];
}

/** Each module's rule, with the place of its keys in the pack's file. */
export function placedModules(pack: Pack): { rule: ModuleRule; under: Path }[] {
  const within = (check: CheckSpec | undefined, under: Path): ReturnType<typeof placedModules> => {
    if (!check) return [];
    const nested = (["if", "before", "after"] as const).flatMap((key) => within(check[key], [...under, key]));
    return check.kind === "module" ? [{ rule: check, under }, ...nested] : nested;
  };
  return pack.requirements.flatMap(({ id, check }) => within(check, ["requirements", id]));
}

export function sha256Of(file: string): string {
  return createHash("sha256").update(readFileSync(file)).digest("hex");
}

/** Gives each module its whole path and its hash, and runs none of them. Throws an `InputError`. */
export function pinModules(pack: Pack, source: Source): void {
  const problems: Problem[] = [];
  for (const { rule, under } of placedModules(pack)) {
    rule.file = clipPath(rule.file, source.file);
    const fault = moduleFileFault(rule.file, "pack");
    if (fault) problems.push(source.at([...under, "module"], fault));
    else rule.sha256 = sha256Of(rule.file);
    problems.push(...momentProblems(source, under), ...secretProblems(source, [...under, "options"]));
  }
  if (problems.length > 0) throw new InputError(problems);
}

/** A module gives an outcome for the whole call, and no moment at which it held. */
function momentProblems(source: Source, under: Path): Problem[] {
  return ["before", "after"].flatMap((edge) => {
    if (under.slice(2).includes(edge)) {
      return source.at([...under, "module"], { cause: `A module cannot stand under ${edge}.`, cure: "Use if." });
    }
    if (valueAt(source.tree, [...under, edge]) === undefined) return [];
    return source.at([...under, edge], { cause: "module covers the whole call.", cure: `Remove ${edge}.` }, "key");
  });
}

function secretProblems(source: Source, options: Path): Problem[] {
  const fault = {
    cause: "This looks like a secret, and a pack is stored with every run.",
    cure: 'Write "${NAME}", and set NAME in the environment. If it is no secret, give its key another name.',
  };
  return [...textsIn(valueAt(source.tree, options), options)]
    .filter(([text, path]) => SECRET_KEY.test(fold(String(path.at(-1)))) && variablesIn(text).length === 0)
    .map(([, path]) => source.at(path, fault));
}
