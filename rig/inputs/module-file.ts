import { accessSync, constants, statSync } from "node:fs";
import type { Fault } from "./problems.ts";

const MAX_MODULE_BYTES = 32 * 1024 * 1024;

/** Why this could not be a user's module. It runs none of it. `owner` is the file that names it. */
export function moduleFileFault(file: string, owner: "pack" | "agent file"): Fault | undefined {
  try {
    const stats = statSync(file);
    if (!stats.isFile()) return { cause: `${file} is not a file.`, cure: "Name a JavaScript file, with its ending." };
    if (stats.size > MAX_MODULE_BYTES) {
      return { cause: `${file} is larger than 32 MiB.`, cure: "Name a small module that imports the rest." };
    }
    accessSync(file, constants.R_OK);
    return undefined;
  } catch (error) {
    const denied = (error as NodeJS.ErrnoException).code === "EACCES";
    if (denied) return { cause: `${file} cannot be read.`, cure: "Check its permissions." };
    return { cause: `There is no file ${file}.`, cure: `Give its path from the ${owner}'s folder, with its ending.` };
  }
}
