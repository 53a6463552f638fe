import { existsSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { formatPatch, structuredPatch } from "diff";

/** Past this, a file is given as wholly replaced: the search for the shortest diff grows with its square. */
const MAX_EDITED_LINES = 2000;

export interface TextFile {
  text: string;
  executable: boolean;
}

/** A side is absent when the file is new, or gone. */
export interface FileChange {
  path: string;
  before?: TextFile;
  after?: TextFile;
}

/** In git's format. `prefix` goes before each path. */
export function patchOf(changes: FileChange[], prefix = ""): string {
  const modeOf = (file?: TextFile) => file && (file.executable ? "100755" : "100644");
  return changes
    .map(({ path, before, after }) =>
      formatPatch({
        ...{ isGit: true, isCreate: !before, isDelete: !after, oldHeader: undefined, newHeader: undefined },
        oldFileName: before ? `a/${join(prefix, path)}` : "/dev/null",
        newFileName: after ? `b/${join(prefix, path)}` : "/dev/null",
        ...(modeOf(before) !== modeOf(after) && { oldMode: modeOf(before), newMode: modeOf(after) }),
        hunks: hunksOf(before?.text ?? "", after?.text ?? ""),
      }),
    )
    .join("");
}

function hunksOf(before: string, after: string) {
  const options = { context: 3, maxEditLength: MAX_EDITED_LINES };
  const shortest = structuredPatch("", "", before, after, undefined, undefined, options);
  if (shortest) return shortest.hunks;
  const [removed, added] = [marked("-", before), marked("+", after)];
  const lines = [...removed.lines, ...added.lines];
  return [{ oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines }];
}

function marked(sign: string, text: string): { lines: string[]; length: number } {
  const lines = text.split("\n").map((line) => sign + line);
  if (lines.at(-1) === sign) return { lines: lines.slice(0, -1), length: lines.length - 1 };
  return { lines: [...lines, "\\ No newline at end of file"], length: lines.length };
}

/**
 * The folder's path in the repository that holds it, if any. Git reads a patch's paths from the top of the repository,
 * and silently skips those that are not under the folder where it is run.
 */
export function pathInRepository(folder: string): string {
  for (let top = folder; ; top = dirname(top)) {
    if (existsSync(join(top, ".git"))) return relative(top, folder);
    if (top === dirname(top)) return "";
  }
}
