import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { VOICES } from "../adapters/speech/voices.ts";
import { type LoadedPack, loadPack, parsePack } from "../rig/inputs/load-pack.ts";
import { RigError } from "../rig/model/errors.ts";
import { list, quote } from "../rig/model/wording.ts";
import { packageRoot } from "./package-root.ts";

const SHIPPED = join(packageRoot, "packs");

export async function openPack(reference: string): Promise<LoadedPack> {
  return loadPack(packPath(reference), packOptions());
}

/** As if `file` held the text. */
export function packFromText(text: string, file: string): LoadedPack {
  return parsePack(text, file, packOptions());
}

function packOptions() {
  return { now: new Date(), voices: VOICES, shipped: SHIPPED };
}

/** A reference is a file, a folder holding `pack.yaml`, or the name of a shipped pack. The user's own file wins. */
export function packPath(reference: string): string {
  if (existsSync(reference)) return reference;
  if (isShipped(reference)) return shippedPack(reference);
  throw new RigError({
    code: "bad-input",
    message: `There is no pack at ${quote(reference, 400)}.`,
    hint: `Give a YAML or JSON file, a folder holding pack.yaml, or a shipped pack: ${list(shippedNames(), "or")}.`,
  });
}

export function shippedPack(name: string): string {
  return join(SHIPPED, name);
}

export function isShipped(name: string): boolean {
  return shippedNames().includes(name);
}

function shippedNames(): string[] {
  return readdirSync(SHIPPED);
}
