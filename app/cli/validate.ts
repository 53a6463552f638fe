// The build bundles this file with all that it imports: see scripts/bundle-validate.mjs.
import { count } from "../../rig/model/wording.ts";
import { openPack } from "../packs.ts";
import { EXIT, type Host } from "./host.ts";
import { printWarnings } from "./warnings.ts";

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
