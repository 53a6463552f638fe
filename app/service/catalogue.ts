// The project's packs and agents, by id. A request can name only these, and what reaches a command is the project's text.
import { basename, dirname, extname, resolve } from "node:path";
import type { Project } from "../../rig/inputs/load-project.ts";
import type { AgentSpec } from "../../rig/model/agent.ts";
import { agentReference, isAddress, packReference } from "../qualify/references.ts";
import { QUEUE_VARIABLE } from "../workers/names.ts";

export interface Entry {
  id: string;
  /** Its place in the project's list. */
  index: number;
  /** As the CLI takes it. An address can hold a secret. */
  reference: string;
}

/** `orders` for orders.yaml, orders/ or orders/pack.yaml. */
function nameOf(written: string, usual: string): string {
  const path = written.replaceAll("\\", "/");
  const stem = basename(path, /^\.(?:ya?ml|json)$/i.test(extname(path)) ? extname(path) : "");
  const name = stem === usual ? basename(dirname(path)) : stem;
  return name.replace(/[^\p{L}\p{N}_]+/gu, "-").replace(/^-|-$/g, "") || usual;
}

function entriesOf(listed: { name: string; reference: string }[]): Entry[] {
  const taken = new Set<string>();
  return listed.map(({ name, reference }, index) => {
    let id = name;
    for (let copy = 2; taken.has(id); copy++) id = `${name}-${copy}`;
    taken.add(id);
    return { id, index, reference };
  });
}

export function packsOf(project: Project): Entry[] {
  return entriesOf(
    project.packs.map((written) => ({
      name: nameOf(written, "pack"),
      reference: resolve(packReference(project, written)),
    })),
  );
}

export function agentsOf(project: Project): Entry[] {
  return entriesOf(
    project.agents.map((written) => ({
      name: isAddress(written) ? "agent" : nameOf(written, "agent"),
      reference: agentReference(project, written),
    })),
  );
}

/** Read afresh, with only the channels that the project calls. */
export async function openAgent({ reference }: Entry, project: Project, env: NodeJS.ProcessEnv): Promise<AgentSpec> {
  const [{ loadAgent }, { PROTOCOLS }] = await Promise.all([
    import("../../rig/inputs/load-agent.ts"),
    import("../protocols.ts"),
  ]);
  const agent = await loadAgent(reference, {
    protocols: PROTOCOLS,
    env,
    channels: project.channels,
    idle: Boolean(env[QUEUE_VARIABLE]),
  });
  return { ...agent, channels: agent.channels.filter(({ name }) => project.channels?.includes(name) ?? true) };
}
