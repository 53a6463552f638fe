// What is settled about a run through workers before any queue is contacted.
import { unsetFault, unsetIn, variablesIn } from "../../rig/inputs/agent/variables.ts";
import { resolveWorld } from "../../rig/inputs/environment.ts";
import type { AgentSpec, ChannelSpec } from "../../rig/model/agent.ts";
import { RigError } from "../../rig/model/errors.ts";
import { isJsonObject } from "../../rig/model/values.ts";
import type { RunOptions } from "../run-options.ts";
import { labelOf, QUEUE_VARIABLE } from "./names.ts";

export interface Spreading {
  /** A secret. */
  queue: string;
  label?: string;
  /** No concurrency was given, so the run takes as many places as its workers have. */
  fillsWorkers: boolean;
}

export function spreadingOf({ queue, label, concurrency }: RunOptions): Spreading | undefined {
  if (queue)
    return { queue, label: label === undefined ? label : labelOf(label), fillsWorkers: concurrency === undefined };
  if (label === undefined) return undefined;
  const hint = `Set ${QUEUE_VARIABLE} or give --queue, or take the label out.`;
  throw new RigError({ code: "bad-input", message: "A label chooses among workers, and there is no queue.", hint });
}

/** A path with a variable in it is on each worker. */
export const isPathHere = (path: unknown) => typeof path === "string" && variablesIn(path).length === 0;

/** Refuses what can be neither sent to a worker nor left to it. The agent was read with no variable required. */
export function assertSendable(agent: AgentSpec, dialled: ChannelSpec[], env: NodeJS.ProcessEnv): void {
  resolveWorld(agent, env);
  for (const { name, protocol, address, settings } of dialled) {
    const staysHere = (what: string, key: string, variable: string) =>
      new RigError({
        code: "bad-input",
        message: `The channel ${name} names ${what} on this machine, which is never sent to workers.`,
        hint: `Put it on each worker, write ${key}: "\${${variable}}", and set ${variable} there to its path.`,
      });
    if (protocol === "module" && isPathHere(settings.path)) throw staysHere("an adapter", "path", "ADAPTER_FILE");
    if (isJsonObject(settings.tls) && isPathHere(settings.tls.key)) throw staysHere("a private key", "key", "KEY_FILE");
    const [unset] = protocol === "module" ? [] : unsetIn(/^\$\{\w+\}/.exec(address)?.[0] ?? "", env);
    if (unset === undefined) continue;
    const hint = `The address of ${name} starts with it, and calls are planned by their address. Set it here too.`;
    throw new RigError({ code: "bad-input", message: unsetFault(unset).cause, hint });
  }
}
