import { dirname, resolve } from "node:path";
import type { JsonObject } from "../../model/values.ts";
import type { Protocol } from "../../ports/channel.ts";
import type { Problem } from "../problems.ts";
import { parseAt } from "../schema/issues.ts";
import type { Source } from "../yaml/source.ts";
import { type Path, type TreeMap, textsIn, valueAt } from "../yaml/tree.ts";
import { expanded, outlineOf, settingsOf, withFiles } from "./settings.ts";
import { type Environment, unsetIn } from "./variables.ts";

/** A value with an unset variable is not judged here: whether that matters depends on the selection. */
export function readSettings(
  source: Source,
  path: Path,
  written: TreeMap,
  owner: Pick<Protocol, "settings">,
  env: Environment,
  siblings: string[] = [],
): { settings: JsonObject; problems: Problem[] } {
  const outline = outlineOf(owner);
  const whole = (file: string) => (/^(?!\$\{)./.test(file) ? resolve(dirname(source.file), file) : file);
  const settings = withFiles(settingsOf(written, outline), outline, whole) as JsonObject;
  const excuses = (at: Path) =>
    at.length > path.length && [...textsIn(valueAt(source.tree, at))].some(([text]) => unsetIn(text, env).length > 0);
  const { problems } = parseAt(source, path, owner.settings, expanded(settings, outline, env), { excuses, siblings });
  return { settings, problems };
}
