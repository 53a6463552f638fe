import { systemClock } from "../adapters/clock/system-clock.ts";
import { concealer, listenAddress, resolveWorld } from "../rig/inputs/environment.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import type { CallJob } from "../rig/model/call.ts";
import type { WorldHost } from "../rig/ports/world.ts";
import { SimulatedWorldHost } from "../simulators/world/host.ts";
import { serveWorld } from "../simulators/world/serve.ts";

/** The host that these calls need, if any. Its port is bound when it resolves. */
export async function openWorld(
  agent: AgentSpec,
  jobs: CallJob[],
  env: NodeJS.ProcessEnv,
): Promise<WorldHost | undefined> {
  if (!jobs.some((job) => job.world)) return undefined;
  const { listen, token, identifiesCalls = false, settleMs, backEnd } = resolveWorld(agent, env) ?? {};
  const options = {
    clock: systemClock,
    settleMs,
    backEnd: backEnd && { ...backEnd, conceal: concealer(agent, env) },
  };
  // With no port, every request comes over its own call's channel.
  if (!listen) return new SimulatedWorldHost({ ...options, identifiesCalls: true });
  return serveWorld({ ...options, ...listenAddress(listen, env), identifiesCalls, token, jobs });
}
