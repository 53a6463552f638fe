import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { list } from "../model/wording.ts";
import { type Fault, InputError } from "./problems.ts";
import { MAX_FILE_BYTES, TOO_LARGE } from "./yaml/source.ts";

const EXTENSIONS = ["yaml", "yml", "json"];

const PROJECT_CURE = "Check the path, or write one. It needs two lines: `agents: agent.yaml` and `packs: pack.yaml`.";

/** Reads a file, or the `pack.yaml`, `agent.yaml` or `sidetone.yaml` in a folder. */
export function readInput(path: string, kind: "pack" | "agent" | "project"): { file: string; text: string } {
  const file = statOf(path)?.isDirectory() ? fileIn(path, kind) : path;
  const cure = kind === "project" ? PROJECT_CURE : "Check the path, or run `sidetone init` to write a starter.";
  return { file, text: readText(file, kind, cure) };
}

/** Reads a UTF-8 file of up to 1 MiB. `cure` is for one that is missing. */
export function readText(file: string, kind: string, cure = "Check the path."): string {
  const stats = statOf(file);
  if (!stats) throw fileError(file, { cause: `There is no ${kind} file at this path.`, cure });
  if (!stats.isFile()) throw fileError(file, { cause: "This is not a regular file.", cure: "Save it as one." });
  if (stats.size > MAX_FILE_BYTES) throw fileError(file, TOO_LARGE);
  const bytes = bytesOf(file);
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw fileError(file, { cause: "The file is not UTF-8 text.", cure: "Save it with the encoding UTF-8." });
  }
}

function bytesOf(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    throw fileError(file, { cause: `The file cannot be read (${code}).`, cure: "Check its permissions." });
  }
}

function fileIn(folder: string, kind: string): string {
  const names = EXTENSIONS.map((extension) => `${kind === "project" ? "sidetone" : kind}.${extension}`);
  const present = names.filter((name) => statOf(join(folder, name)));
  if (present.length === 1 && present[0]) return join(folder, present[0]);
  throw fileError(folder, {
    cause: `This folder holds ${present.length > 1 ? list(present) : `no ${list(names, "or")}`}.`,
    cure: `Give the path of the ${kind} file itself.`,
  });
}

function statOf(path: string) {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function fileError(file: string, fault: Fault): InputError {
  return new InputError([{ file, line: 1, column: 1, ...fault }]);
}
