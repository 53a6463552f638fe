import { formatProblem, type Problem } from "../../rig/inputs/problems.ts";
import type { Host } from "./host.ts";

export function printWarnings(warnings: Problem[], { stderr }: Host): void {
  for (const warning of warnings) stderr.write(`Warning: ${formatProblem(warning)}\n`);
}
