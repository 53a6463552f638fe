import { join } from "node:path";
import { formatProblem, type Problem } from "../../rig/inputs/problems.ts";
import { count } from "../../rig/model/wording.ts";
import { openPack } from "../packs.ts";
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

export async function validate(reference: string, flags: { agent?: string }, host: Host): Promise<number> {
  const { pack, file, warnings } = await openPack(reference);
  printWarnings(warnings, host);
  host.stdout.write(
    `${file} is valid: ${count(pack.scenarios.length, "scenario")}, ${count(pack.requirements.length, "requirement")}.\n`,
  );
  if (flags.agent === undefined) return EXIT.passed;
  const [{ loadAgent }, { PROTOCOLS }] = await Promise.all([
    import("../../rig/inputs/load-agent.ts"),
    import("../protocols.ts"),
  ]);
  const agent = await loadAgent(flags.agent, { protocols: PROTOCOLS, env: host.env });
  host.stdout.write(`The agent is valid: ${count(agent.channels.length, "channel")}.\n`);
  return EXIT.passed;
}

export function printWarnings(warnings: Problem[], { stderr }: Host): void {
  for (const warning of warnings) stderr.write(`Warning: ${formatProblem(warning)}\n`);
}
