import { isDeepStrictEqual } from "node:util";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { concealer, listenAddress, resolveWorld } from "../rig/inputs/environment.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import type { CallJob } from "../rig/model/call.ts";
import { RigError } from "../rig/model/errors.ts";
import type { WorldHost } from "../rig/ports/world.ts";
import { SimulatedWorldHost } from "../simulators/world/host.ts";
import { serveWorld } from "../simulators/world/serve.ts";

/** The worlds of runs that are held together. Agents that expect theirs at one address share it. */
export class Worlds {
  readonly #env: NodeJS.ProcessEnv;
  readonly #hosts: { address?: unknown; settings: unknown; host: WorldHost }[] = [];

  constructor(env: NodeJS.ProcessEnv) {
    this.#env = env;
  }

  /** The host that these calls need, if any. Its port is bound when it resolves. */
  async open(agent: AgentSpec, jobs: CallJob[]): Promise<WorldHost | undefined> {
    if (!jobs.some((job) => job.world)) return undefined;
    const { listen, token, identifiesCalls = false, settleMs, backEnd } = resolveWorld(agent, this.#env) ?? {};
    const address = listen ? listenAddress(listen, this.#env) : undefined;
    const settings = { token, identifiesCalls, settleMs, backEnd };
    const shared = this.#hosts.find((each) => isDeepStrictEqual(each.address, address));
    if (shared && isDeepStrictEqual(shared.settings, settings)) return shared.host;
    if (shared && address) {
      throw new RigError({
        code: "bad-input",
        message: `Both agents have their world on port ${address.port}, with different settings.`,
        hint: "Give both files the same `world`, or each a port of its own.",
      });
    }
    const options = {
      clock: systemClock,
      settleMs,
      backEnd: backEnd && { ...backEnd, conceal: concealer(agent, this.#env) },
    };
    // With no port, every request comes over its own call's channel.
    const host = address
      ? await serveWorld({ ...options, ...address, identifiesCalls, token, jobs })
      : new SimulatedWorldHost({ ...options, identifiesCalls: true });
    this.#hosts.push({ address, settings, host });
    return host;
  }

  async close(): Promise<void> {
    await Promise.allSettled(this.#hosts.map(({ host }) => host.close()));
  }
}
