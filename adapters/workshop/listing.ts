// What a copy of a user's folder is to hold. It only reads.
import { existsSync, lstatSync, readdirSync, readlinkSync, realpathSync, type Stats, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { setImmediate as yieldToIo } from "node:timers/promises";
import { messageOf, RigError } from "../../rig/model/errors.ts";

export const LIMITS = { own: { files: 20_000, megabytes: 500 }, dependencies: { files: 300_000, megabytes: 5000 } };
/** History, and what tools leave lying about. None of it is copied, and none is part of a change. */
const LITTER = /^(?:\.git|\.hg|\.svn|\.jj|__pycache__|\.(?:pytest|mypy|ruff)_cache|\.DS_Store|\.aider\.(?!conf).*)$/;

export type Entry = (
  | { kind: "folder" }
  /** `from` is a real path. */
  | { kind: "file"; from: string }
  /** `target` is relative when it stays in the copy. */
  | { kind: "link"; target: string }
) & {
  /** A patch changes only `own` files: not what is installed, or what a link brought in from elsewhere. */
  part: "own" | "dependencies" | "linked";
};

export interface Listing {
  /** A real path. */
  root: string;
  /** By path from the root, each folder before what it holds. */
  entries: Map<string, Entry>;
  withheld: string[];
}

/** Given a real path. */
export type Withholds = (path: string, stats: Stats) => boolean;

export const isWithin = (folder: string, path: string) => path === folder || path.startsWith(join(folder, sep));
export const isLitter = (path: string) => LITTER.test(basename(path));

/** Finds that folder, or a path in it, within a command or a file. */
export function mentionsOf(folder: string): RegExp {
  return new RegExp(`(?<![\\w./-])${folder.replace(/[^\w/]/g, "\\$&")}(?![\\w.-])`, "g");
}

export function holdsDependencies(folder: string): boolean {
  return basename(folder) === "node_modules" || existsSync(join(folder, "pyvenv.cfg"));
}

export async function listFolder(
  folder: string,
  withholds: Withholds,
  signal?: AbortSignal,
  limits = LIMITS,
): Promise<Listing> {
  const root = realpathSync(folder);
  const listing: Listing = { root, entries: new Map(), withheld: [] };
  const sizes = { own: { files: 0, megabytes: 0 }, dependencies: { files: 0, megabytes: 0 } };

  function count(part: Entry["part"], bytes: number): void {
    const kind = part === "dependencies" ? part : "own";
    const [size, { files, megabytes }] = [sizes[kind], limits[kind]];
    size.megabytes += bytes / 1e6;
    if (++size.files <= files && size.megabytes <= megabytes) return;
    const what = kind === "own" ? "apart from its dependencies" : "of dependencies";
    throw new RigError({
      code: "bad-input",
      message: `${root} holds more than ${files} files or ${megabytes} MB ${what}, which is too much to copy.`,
      hint: "Give --source the folder of just the agent, or of a fresh checkout.",
    });
  }

  /** `above` has the real paths of the folders that lead here. */
  async function add(path: string, real: string, inherited: Entry["part"], above: string[]): Promise<void> {
    let [from, part, stats] = [real, inherited, lstatSync(real)];
    if (stats.isSymbolicLink()) {
      const exists = existsSync(real);
      from = exists ? realpathSync(real) : resolve(dirname(real), readlinkSync(real));
      const inside = isWithin(root, from);
      // Such as a virtualenv's Python, which finds its library by where it really is.
      if (inside || part === "dependencies") {
        const target = inside ? relative(dirname(join(root, path)), from) || "." : from;
        return void listing.entries.set(path, { kind: "link", target, part });
      }
      // What is written through a link would reach the user's own file, so the copy holds what it leads to.
      if (!exists || above.some((each) => isWithin(from, each))) return;
      [part, stats] = ["linked", statSync(from)];
    }
    if (!stats.isFile() && !stats.isDirectory()) return;
    if (part !== "dependencies" && withholds(from, stats)) return void listing.withheld.push(path);
    count(part, stats.isFile() ? stats.size : 0);
    if (stats.isFile()) return void listing.entries.set(path, { kind: "file", from, part });
    if (part !== "dependencies" && holdsDependencies(real)) part = "dependencies";
    listing.entries.set(path, { kind: "folder", part });
    await addAll(path, from, part, above);
  }

  async function addAll(path: string, real: string, part: Entry["part"], above: string[]): Promise<void> {
    await yieldToIo();
    if (signal?.aborted) throw new RigError({ code: "interrupted", message: "It was interrupted before any call." });
    for (const name of readdirSync(real).sort()) {
      if (!isLitter(name)) await add(join(path, name), join(real, name), part, [...above, real]);
    }
  }

  await addAll("", root, "own", []).catch((error) => {
    if (error instanceof RigError) throw error;
    const message = `${root} cannot be copied: ${messageOf(error)}.`;
    throw new RigError({ code: "bad-input", message, hint: "Give --source a folder all of which you can read." });
  });
  return listing;
}
