// One private copy of a user's folder, which is put back to a known version before each use.
import { isUtf8 } from "node:buffer";
import fs from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, join } from "node:path";
import { setImmediate as yieldToIo } from "node:timers/promises";
import { distinct } from "../../rig/model/collections.ts";
import { type Entry, holdsDependencies, isLitter, isWithin, type Listing, mentionsOf } from "./listing.ts";
import type { FileChange, TextFile } from "./patch.ts";

export const MAX_CHANGE = { files: 500, bytes: 2_000_000 };
const ENTRIES_AT_A_TIME = 500;
/** The files of a virtualenv that name where it lies, or where a project that is installed as editable does. */
const NAMES_ITS_PLACE = /(?:^|\/)(?:bin\/[^/]+|pyvenv\.cfg|[^/]+\.pth|[^/]+\.egg-link|__editable__[^/]*\.py)$/;

/** The files in which a version differs from the user's. One that it lacks is `undefined`. */
export type Version = Map<string, TextFile | undefined>;

export interface Found {
  version: Version;
  /** Changed paths that a patch cannot hold. */
  leftOut: string[];
  /** Paths that were withheld, and have been written. */
  trespasses: string[];
  isTooBig: boolean;
}

export class WorkingCopy {
  /** For files that belong beside the copy, and not in it. */
  readonly outside = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "sidetone-improve-")));
  readonly folder: string;
  readonly #listing: Listing;
  /** What each entry looked like when it was put in the copy. */
  readonly #stamps = new Map<string, string>();

  constructor(listing: Listing) {
    this.#listing = listing;
    this.folder = join(this.outside, "copy", basename(listing.root));
  }

  /** Puts the copy back to the user's files, as they were at the first checkout, with this version's laid over them. */
  async checkOut(version: Version, signal?: AbortSignal): Promise<void> {
    // What a command wrote beside the copy is no part of any version either.
    const beside = dirname(this.folder);
    fs.mkdirSync(beside, { recursive: true });
    for (const name of fs.readdirSync(beside)) {
      const path = join(beside, name);
      if (path !== this.folder || !fs.lstatSync(path).isDirectory()) remove(path);
    }
    fs.mkdirSync(this.folder, { recursive: true });
    const intact = new Set<string>();
    await this.#walk("", (path, stats) => {
      if (this.#stamps.get(path) === stampOf(stats)) intact.add(path);
      else remove(join(this.folder, path));
      return intact.has(path);
    });
    let placed = 0;
    for (const [path, entry] of this.#listing.entries) {
      if (intact.has(path)) continue;
      if (++placed % ENTRIES_AT_A_TIME === 0) await yieldToIo();
      if (signal?.aborted) return;
      this.#place(path, entry);
    }
    // A version can have a folder where the user has a file, and so name a path that is under a file.
    for (const path of version.keys()) if (fs.existsSync(join(this.folder, path))) remove(join(this.folder, path));
    for (const [path, file] of version) {
      if (!file) continue;
      fs.mkdirSync(dirname(join(this.folder, path)), { recursive: true });
      fs.writeFileSync(join(this.folder, path), file.text, { mode: file.executable ? 0o755 : 0o644 });
    }
  }

  /** The version that the copy now holds. */
  async read(): Promise<Found> {
    const { entries, withheld } = this.#listing;
    const found: Found = { version: new Map(), leftOut: [], trespasses: [], isTooBig: false };
    const seen = new Set<string>();
    let bytes = 0;
    const note = (path: string, after?: TextFile) => {
      if (isSame(this.#original(path), after)) return;
      bytes += after?.text.length ?? 0;
      found.isTooBig ||= found.version.size >= MAX_CHANGE.files || bytes > MAX_CHANGE.bytes;
      if (!found.isTooBig) found.version.set(path, after);
    };
    await this.#walk("", (path, stats) => {
      const [entry, full] = [entries.get(path), join(this.folder, path)];
      if (withheld.includes(path)) found.trespasses.push(path);
      if (withheld.includes(path) || isLitter(path)) return false;
      // Left unseen, a file that has become a folder counts as deleted.
      if (stats.isDirectory() && this.#original(path)) return true;
      seen.add(path);
      if (stats.isDirectory() && (entry?.kind ?? "folder") === "folder")
        return entry ? entry.part !== "dependencies" : !holdsDependencies(full);
      if (this.#stamps.get(path) === stampOf(stats)) return false;
      const isOwn = entry ? this.#original(path) || this.#isFolderOfText(path) : !this.#isUnderLinked(path);
      const after = isOwn && textIn(full);
      if (after) note(path, after);
      else found.leftOut.push(path);
      return false;
    });
    for (const [path, { kind, part }] of entries) {
      if (seen.has(path) || part === "dependencies" || kind === "folder") continue;
      if (this.#original(path)) note(path);
      else found.leftOut.push(path);
    }
    return found;
  }

  changes(from: Version, to: Version): FileChange[] {
    const fileIn = (version: Version, path: string) => (version.has(path) ? version.get(path) : this.#original(path));
    return distinct([...from.keys(), ...to.keys()])
      .sort()
      .map((path) => ({ path, before: fileIn(from, path), after: fileIn(to, path) }))
      .filter(({ before, after }) => !isSame(before, after));
  }

  discard(): void {
    remove(this.outside);
  }

  /** The user's own files are frozen at first use, so that they can go on working. Dependencies are too big for that. */
  #frozen(path: string, from: string): string {
    const frozen = join(this.outside, "original", path);
    if (!fs.existsSync(frozen)) {
      fs.mkdirSync(dirname(frozen), { recursive: true });
      copy(from, frozen);
    }
    return frozen;
  }

  /** Undefined unless a patch can change it. */
  #original(path: string): TextFile | undefined {
    const entry = this.#listing.entries.get(path);
    return entry?.kind === "file" && entry.part === "own" ? textIn(this.#frozen(path, entry.from)) : undefined;
  }

  /** A patch can put a file in a folder's place only if it can delete all that the folder holds. */
  #isFolderOfText(folder: string): boolean {
    const inner = [...this.#listing.entries].filter(([path]) => isWithin(folder, path));
    return inner.every(([path, { kind, part }]) => (kind === "folder" ? part === "own" : this.#original(path)));
  }

  #isUnderLinked(path: string): boolean {
    const parent = dirname(path);
    const entry = this.#listing.entries.get(parent);
    return entry ? entry.part !== "own" : parent !== "." && this.#isUnderLinked(parent);
  }

  #place(path: string, entry: Entry): void {
    const to = join(this.folder, path);
    if (entry.kind === "folder") fs.mkdirSync(to);
    else if (entry.kind === "link") fs.symlinkSync(entry.target, to);
    else if (entry.part !== "dependencies") copy(this.#frozen(path, entry.from), to);
    else {
      // Left as it is, such a file would have the candidate run the user's own code.
      const file = NAMES_ITS_PLACE.test(path) ? textIn(entry.from) : undefined;
      if (!file?.text.includes(this.#listing.root)) copy(entry.from, to);
      else fs.writeFileSync(to, this.relocate(file.text), { mode: fs.statSync(entry.from).mode });
    }
    this.#stamps.set(path, stampOf(fs.lstatSync(to)));
  }

  /** With the copy's path wherever the text names the user's folder. */
  relocate(text: string): string {
    return text.replace(mentionsOf(this.#listing.root), () => this.folder);
  }

  /** It enters the folders for which `visit` is true, and follows no link. */
  async #walk(path: string, visit: (path: string, stats: fs.Stats) => boolean): Promise<void> {
    await yieldToIo();
    for (const name of fs.readdirSync(join(this.folder, path))) {
      const inner = join(path, name);
      const stats = fs.lstatSync(join(this.folder, inner));
      if (visit(inner, stats) && stats.isDirectory()) await this.#walk(inner, visit);
    }
  }
}

/** No program can set `ctime` back. */
function stampOf(stats: fs.Stats): string {
  return stats.isDirectory() ? "folder" : [stats.ino, stats.size, stats.mode, stats.mtimeMs, stats.ctimeMs].join();
}

/** Build tools go by the times, so they are kept. */
function copy(from: string, to: string): void {
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  const { atime, mtime } = fs.statSync(from);
  fs.utimesSync(to, atime, mtime);
}

/** Some tools leave folders that cannot be written, as Go does. */
function remove(path: string): void {
  try {
    fs.rmSync(path, { recursive: true, force: true });
  } catch (error) {
    if (!fs.lstatSync(path).isDirectory()) throw error;
    fs.chmodSync(path, 0o700);
    for (const name of fs.readdirSync(path)) remove(join(path, name));
    fs.rmdirSync(path);
  }
}

const isSame = (a?: TextFile, b?: TextFile) => a?.text === b?.text && a?.executable === b?.executable;

function textIn(file: string): TextFile | undefined {
  const stats = fs.lstatSync(file);
  if (!stats.isFile() || stats.size > MAX_CHANGE.bytes) return undefined;
  const bytes = fs.readFileSync(file);
  if (!isUtf8(bytes) || bytes.includes(0)) return undefined;
  return { text: bytes.toString(), executable: (stats.mode & 0o100) !== 0 };
}
