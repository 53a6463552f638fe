// Errors as a response may give them: with nothing of where this machine keeps its files.
import { existsSync } from "node:fs";
import { dirname, resolve, sep } from "node:path";
import type { ApiProblem } from "../../reports/api/common.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import { packageRoot } from "../package-root.ts";
import type { ServiceContext } from "./context.ts";

type Places = Pick<ServiceContext, "dataDir" | "project">;

/** The folders of an absolute path, and the first of them. */
const FOLDERS = /(?<![\w:/.…}])(\/[^\s/:"'“”]+)\/(?:[^\s/:"'“”]+\/)*/g;

/** A path is given from the project's folder where it lies in that, and otherwise by its last name. */
export function withoutPaths(text: string, { dataDir, project }: Places): string {
  const folders = [project && dirname(project.source.file), ".", dirname(resolve(dataDir)), packageRoot];
  const prefixes = folders.flatMap((folder) => (folder ? `${resolve(folder)}${sep}` : []));
  return prefixes
    .filter((prefix) => prefix.length > 2)
    .toSorted((a, b) => b.length - a.length)
    .reduce((rest, prefix) => rest.split(new RegExp(`(?<![\\w/.-])${prefix.replace(/\W/g, "\\$&")}`)).join(""), text)
    .replace(FOLDERS, (path, first) => (existsSync(first) ? "…/" : path));
}

export function problemOf(error: unknown, places: Places): ApiProblem {
  const { message, hint } = fieldsOf(error);
  return { message: withoutPaths(message, places), hint: hint && withoutPaths(hint, places) };
}
