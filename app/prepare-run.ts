import { randomInt } from "node:crypto";
import { dirname } from "node:path";
import { loadAgent } from "../rig/inputs/load-agent.ts";
import type { LoadedPack } from "../rig/inputs/load-pack.ts";
import type { Problem } from "../rig/inputs/problems.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import type { CallJob } from "../rig/model/call.ts";
import type { Choice } from "../rig/model/choice.ts";
import { METHOD, type Run, type RunResult } from "../rig/model/run.ts";
import { MAX_CALLS, type Plan, planCalls, worldKindOf } from "../rig/runs/plan.ts";
import { select } from "../rig/runs/selection.ts";
import { sweepOf } from "../rig/runs/sweep.ts";
import { choiceFor } from "./choose-quickly.ts";
import { concurrencyOf, topLevelOf, wholeNumber } from "./concurrency.ts";
import { fingerprintOf } from "./fingerprint.ts";
import { newCallId, newRunId } from "./ids.ts";
import { vetModules } from "./modules/vet.ts";
import { packageVersion } from "./package-root.ts";
import { openPack } from "./packs.ts";
import { PROTOCOLS, protocolNamed } from "./protocols.ts";
import type { RunOptions } from "./run-options.ts";
import { assertSendable, type Spreading, spreadingOf } from "./workers/spreading.ts";

export interface PreparedRun {
  run: Run;
  jobs: CallJob[];
  jobFor: Plan["jobFor"];
  agent: AgentSpec;
  warnings: Problem[];
  callsPerMinute?: number;
  /** Present when workers hold the calls. */
  spreading?: Spreading;
  /** When the run is resumed: what it had stored, and a job for each of those calls. `jobs` has only those that are left. */
  earlier?: { result: RunResult; jobs: CallJob[] };
}

/** The pack and the agent file, as they were when they were read. */
export interface RunInputs extends LoadedPack {
  agent: AgentSpec;
}

export async function readInputs(options: RunOptions, env: NodeJS.ProcessEnv): Promise<RunInputs> {
  const loaded = await openPack(options.pack);
  const channels = options.channels?.length ? options.channels : undefined;
  const idle = Boolean(spreadingOf(options));
  return { ...loaded, agent: await loadAgent(options.agent, { protocols: PROTOCOLS, env, channels, idle }) };
}

/** Validates everything and plans the calls. It dials nothing and writes nothing. A live baseline is given its candidate's choice. */
export async function prepareRun(
  options: RunOptions,
  env: NodeJS.ProcessEnv,
  given?: Choice,
  frozen?: RunInputs,
): Promise<PreparedRun> {
  const seed = wholeNumber("seed", options.seed, 0, Number.MAX_SAFE_INTEGER) ?? randomInt(1_000_000);
  const spreading = spreadingOf(options);
  wholeNumber("repeat", options.repeat, 1, MAX_CALLS);
  const callsPerMinute = wholeNumber("rate", options.rate, 1, MAX_CALLS);
  const wanted = options.channels?.length ? options.channels : undefined;
  const { pack, file, warnings, agent } = frozen ?? (await readInputs(options, env));
  const channels = channelsOf(agent, wanted);
  const selected = select(pack, options);
  const seesTools = agent.world?.listen !== undefined || channels.some(({ capabilities }) => capabilities.asksTools);
  const sweep = options.sweep === undefined ? undefined : sweepOf(options.sweep, pack, selected, seesTools);
  const concurrency = concurrencyOf(topLevelOf(sweep, options) ?? options.concurrency, Boolean(spreading));
  const inputs = {
    pack,
    selected,
    channels,
    numbers: agent.numbers,
    servesWorld: agent.world !== undefined,
    world: agent.world,
    seed,
    sweep,
    transcribesAfter: options.transcribeAfter,
    newCallId,
  };
  const fingerprint =
    agent.fingerprint && (await fingerprintOf(agent.fingerprint, dirname(agent.file ?? "."), options));
  const choice = given ?? (options.quick ? choiceFor(inputs, agent, fingerprint, options) : undefined);
  const { jobs, leftOut, jobFor } = planCalls({ ...inputs, chosen: choice?.chosen });
  const dialled = agent.channels.filter(({ name }) => jobs.some((job) => job.key.channel === name));
  if (spreading) assertSendable(agent, dialled, env);
  await vetModules({ pack, file }, { file: options.agent, channels: spreading ? [] : dialled }, env);
  const now = new Date();
  const run: Run = {
    id: newRunId(now),
    startedAt: now.toISOString(),
    status: "running",
    rigVersion: packageVersion,
    method: METHOD,
    kind: choice ? "quick" : options.full ? "full" : undefined,
    choice,
    seed,
    concurrency,
    pack,
    agent: { name: agent.name, version: agent.version, channels: channels.map(({ summary }) => summary), fingerprint },
    unselectedChannels: agent.channels.map(({ name }) => name).filter((name) => wanted && !wanted.includes(name)),
    world: worldKindOf(jobs),
    requested: jobs.map(({ id, key }) => ({ id, key })),
    leftOut,
    sweep,
  };
  return { run, jobs, jobFor, agent, warnings, callsPerMinute, spreading };
}

export function channelsOf(agent: AgentSpec, wanted: string[] | undefined) {
  return agent.channels
    .filter(({ name }) => wanted?.includes(name) ?? true)
    .map(({ settings, ...summary }) => ({
      summary,
      capabilities: protocolNamed(summary.protocol).capabilities(summary.rung, settings),
    }));
}
