import { moduleProtocol } from "../../adapters/channels/module/protocol.ts";
import { expand, unsetFault, unsetIn } from "../../rig/inputs/agent/variables.ts";
import { concealer } from "../../rig/inputs/environment.ts";
import type { LoadedPack } from "../../rig/inputs/load-pack.ts";
import { placedModules } from "../../rig/inputs/pack/modules.ts";
import { type Fault, InputError, type Problem } from "../../rig/inputs/problems.ts";
import { readInput } from "../../rig/inputs/read-file.ts";
import { readSource } from "../../rig/inputs/yaml/source.ts";
import { type Path, type Tree, textsIn } from "../../rig/inputs/yaml/tree.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import { fieldsOf } from "../../rig/model/errors.ts";
import { askModule } from "./ask.ts";
import { optionsConcealer } from "./checks.ts";

type Placed = { at: Path; fault: Fault };

/**
 * Loads the pack's check modules and the adapters of the `channels` that will be dialled, each in a process of its
 * own, and calls none of them. Throws an `InputError` at the lines that name those which are unfit.
 */
export async function vetModules(
  { pack, file: packFile }: Pick<LoadedPack, "pack" | "file">,
  { file: agentFile, channels }: Pick<AgentSpec, "channels"> & { file: string },
  env: NodeJS.ProcessEnv,
): Promise<void> {
  const concealAgent = concealer({ channels }, env);
  const loaded = new Map<string, Fault | undefined>();
  const tryLoading = async (file: string, at: Path, conceal = concealAgent): Promise<Placed[]> => {
    if (!loaded.has(file)) loaded.set(file, await loadFault(file, env));
    const fault = loaded.get(file);
    return fault ? [{ at, fault: { ...fault, cause: conceal(fault.cause) } }] : [];
  };
  const [inPack, inAgent]: [Placed[], Placed[]] = [[], []];
  for (const { rule, under } of placedModules(pack)) {
    const { file, options = {} } = rule;
    for (const [text, at] of textsIn(options as Tree, [...under, "options"])) {
      inPack.push(...unsetIn(text, env).map((name) => ({ at, fault: unsetFault(name) })));
    }
    const concealOwn = optionsConcealer(options, env);
    inPack.push(...(await tryLoading(file, [...under, "module"], (text) => concealAgent(concealOwn(text)))));
  }
  for (const { name, settings } of channels.filter(({ protocol }) => protocol === moduleProtocol.name)) {
    inAgent.push(...(await tryLoading(expand(String(settings.path), env), ["channels", name, "path"])));
  }
  const problems = [...(await placed(inPack, packFile, "pack")), ...(await placed(inAgent, agentFile, "agent"))];
  if (problems.length > 0) throw new InputError(problems);
}

async function loadFault(file: string, env: NodeJS.ProcessEnv): Promise<Fault | undefined> {
  try {
    await askModule(file, {}, { env });
    return undefined;
  } catch (error) {
    const { message, hint = "Have it do its work in the function that it exports." } = fieldsOf(error);
    return { cause: message, cure: hint };
  }
}

async function placed(faults: Placed[], reference: string, kind: "pack" | "agent"): Promise<Problem[]> {
  if (faults.length === 0) return [];
  const { file, text } = readInput(reference, kind);
  const source = readSource(text, file);
  return faults.map(({ at, fault }) => source.at(at, fault));
}
