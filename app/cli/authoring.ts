import { join } from "node:path";
import { formatProblem, type Problem } from "../../rig/inputs/problems.ts";
import { EXIT, type Host, shellWord } from "./host.ts";

export async function init(folder: string, { stdout }: Host): Promise<number> {
  const files = await (await import("./init.ts")).writeStarter(folder);
  const [pack, agent] = ["pack.yaml", "agent.yaml"].map((name) => shellWord(join(folder, name)));
  stdout.write(`${files.map((file) => `Wrote ${file}\n`).join("")}
Put your agent's addresses in ${agent}, or start the reference agent with \`sidetone demo agent\`. Then:
  sidetone run ${pack} --agent ${agent}
`);
  return EXIT.passed;
}

export function printWarnings(warnings: Problem[], { stderr }: Host): void {
  for (const warning of warnings) stderr.write(`Warning: ${formatProblem(warning)}\n`);
}
