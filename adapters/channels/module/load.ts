import { basename } from "node:path";
import { pathToFileURL } from "node:url";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";

/** The first line of what a user's code threw. A secret of several lines, once joined, could no longer be concealed. */
export function thrownBy(error: unknown): string {
  try {
    return quote(messageOf(error).trim().split("\n")[0] ?? "", 2000);
  } catch {
    return "something that is no error";
  }
}

/** Runs a user's module, and gives the function that is its default export. Never call it in the rig's own process. */
export async function loadModule<Export>(file: string): Promise<Export> {
  const name = basename(file);
  const module = await import(pathToFileURL(file).href).catch((error: unknown) => {
    const unknownKind = (error as NodeJS.ErrnoException | undefined)?.code === "ERR_UNKNOWN_FILE_EXTENSION";
    throw new RigError({
      code: "bad-input",
      message: `${name} could not be loaded: ${thrownBy(error)}.`,
      hint: unknownKind
        ? "Name a .mjs or .js file. A .ts file needs Node 22.18 or later."
        : `Run it with node ${name} to see where it fails.`,
    });
  });
  // CommonJS that was compiled from an ES module has its default one level down.
  const found = [module.default, module.default?.default].find((each) => typeof each === "function");
  if (found) return found;
  throw new RigError({
    code: "bad-input",
    message: `The default export of ${name} is not a function.`,
    hint: "Write export default function (call) { … }.",
  });
}
