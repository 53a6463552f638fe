import { createHash } from "node:crypto";
import { createReadStream } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join, relative, resolve, sep } from "node:path";
import { pipeline } from "node:stream/promises";
import { messageOf, RigError } from "../rig/model/errors.ts";
import { DEFAULT_DATA_FOLDER, type RunOptions } from "./run-options.ts";

const MAX_FILES = 10_000;
const MAX_BYTES = 2 ** 30;
/** What tools keep beside an agent's own files, and a report while it is being written. */
const NOT_OWN = /^(?:\..*|node_modules|__pycache__|venv|.*~|.*\.\d+\.partial)$/;

export type Written = Pick<RunOptions, "data" | "json" | "junit" | "html">;

/** Whether a path inside a named folder is no part of the agent. What the run itself writes is none. */
export function isStray(path: string, { data = DEFAULT_DATA_FOLDER, json, junit, html }: Written): boolean {
  const outputs = [data, json, junit, html];
  return NOT_OWN.test(path.split(sep).at(-1) ?? "") || outputs.some((output) => output && resolve(output) === path);
}

/** The SHA-256 of each file, and of each file inside each folder, by its path from `folder`. */
export async function fingerprintOf(
  paths: string[],
  folder: string,
  written: Written,
): Promise<Record<string, string>> {
  const hashes = new Map<string, string>();
  let totalBytes = 0;
  async function add(path: string): Promise<void> {
    const stats = await stat(path);
    if (stats.isDirectory()) {
      for (const entry of await readdir(path, { withFileTypes: true })) {
        const inner = join(path, entry.name);
        // A link could lead in a circle.
        if (!entry.isSymbolicLink() && !isStray(inner, written)) await add(inner);
      }
    } else if (stats.isFile()) {
      totalBytes += stats.size;
      if (hashes.size >= MAX_FILES) throw new Error(`there are more than ${MAX_FILES} files`);
      if (totalBytes > MAX_BYTES) throw new Error(`they hold more than ${MAX_BYTES / 2 ** 30} GiB`);
      const hash = createHash("sha256");
      await pipeline(createReadStream(path), hash);
      hashes.set(relative(folder, path).replaceAll(sep, "/"), hash.digest("hex"));
    }
  }
  for (const path of paths) {
    await add(path).catch((error) => {
      throw new RigError({
        code: "bad-input",
        message: `The files of ${relative(folder, path) || "."} under fingerprint cannot be hashed: ${messageOf(error)}.`,
        hint: "Name the agent's own files and folders, such as its prompts, from the agent file's folder.",
      });
    });
  }
  return Object.fromEntries([...hashes].sort(([a], [b]) => (a < b ? -1 : 1)));
}
