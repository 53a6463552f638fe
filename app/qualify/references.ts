// What a project's packs and agents stand for on the command line.
import { existsSync } from "node:fs";
import { type Project, pathIn } from "../../rig/inputs/load-project.ts";
import { isShipped, shippedPack } from "../packs.ts";

export const isAddress = (written: string) => /^sips?:|^\$\{|:\/\//i.test(written);

export function agentReference(project: Project, written: string): string {
  return isAddress(written) ? written : pathIn(project, written);
}

/** The project's own file wins over a shipped pack. */
export function packReference(project: Project, written: string): string {
  const own = pathIn(project, written);
  return !existsSync(own) && isShipped(written) ? shippedPack(written) : own;
}
