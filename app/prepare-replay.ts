import { loadAgent } from "../rig/inputs/load-agent.ts";
import type { AgentSpec } from "../rig/model/agent.ts";
import { distinct, groupBy } from "../rig/model/collections.ts";
import { badInput, RigError } from "../rig/model/errors.ts";
import { type ReplaySource, SKIPS, type Unplayed } from "../rig/model/replay.ts";
import { METHOD, type Run } from "../rig/model/run.ts";
import { count, list } from "../rig/model/wording.ts";
import { planReplay, type Source } from "../rig/replay/plan.ts";
import { MAX_CALLS, worldKindOf } from "../rig/runs/plan.ts";
import { concurrencyOf, wholeNumber } from "./concurrency.ts";
import { newCallId, newRunId } from "./ids.ts";
import { vetModules } from "./modules/vet.ts";
import { packageVersion } from "./package-root.ts";
import { channelsOf, type PreparedRun } from "./prepare-run.ts";
import { PROTOCOLS } from "./protocols.ts";
import type { RunOptions } from "./run-options.ts";
import { chosenCalls, factsOf } from "./stored-calls.ts";
import { usingStore } from "./stored-runs.ts";

export type ReplayOptions = Pick<RunOptions, "agent" | "channels" | "concurrency" | "rate" | "data">;

/** Finds the stored calls, and plans today's. It dials nothing and writes nothing. */
export async function prepareReplay(
  ids: string[],
  options: ReplayOptions,
  env: NodeJS.ProcessEnv,
): Promise<PreparedRun> {
  const concurrency = concurrencyOf(options.concurrency);
  const callsPerMinute = wholeNumber("rate", options.rate, 1, MAX_CALLS);
  const wanted = options.channels?.length ? options.channels : undefined;
  const agent = withoutForwarding(await loadAgent(options.agent, { protocols: PROTOCOLS, env, channels: wanted }));
  const sources = usingStore(options.data, (store) =>
    chosenCalls(store, ids, options.data, { agent: agent.name }).map(({ result: { run }, calls }) => ({
      ...{ run, calls },
      facts: factsOf(store, run),
    })),
  );
  const pack = packOf(sources);
  const channels = channelsOf(agent, wanted);
  const { jobs, unplayed } = planReplay({ sources, agent, channels, onAll: wanted !== undefined, newCallId });
  refuseBadSize(jobs.length, unplayed);
  const dialled = agent.channels.filter(({ name }) => jobs.some(({ key }) => key.channel === name));
  await vetModules({ pack, file: "" }, { file: options.agent, channels: dialled }, env);
  const now = new Date();
  const run: Run = {
    ...{ id: newRunId(now), startedAt: now.toISOString(), status: "running", origin: "replayed" },
    ...{ rigVersion: packageVersion, method: METHOD, seed: 0, concurrency, pack, leftOut: [] },
    replay: { sources: sources.map(describe), unplayed },
    agent: { name: agent.name, version: agent.version, channels: dialled.map(({ settings, ...summary }) => summary) },
    unselectedChannels: agent.channels.filter((channel) => !dialled.includes(channel)).map(({ name }) => name),
    world: worldKindOf(jobs),
    requested: jobs.map(({ id, key }) => ({ id, key })),
  };
  const jobFor = () => {
    throw new RigError({ code: "internal", message: "A replay makes no further calls." });
  };
  return { run, jobs, jobFor, agent, warnings: [], callsPerMinute };
}

/** The stored call's world answers, so no old request is made of a real back end again. */
function withoutForwarding(agent: AgentSpec): AgentSpec {
  return agent.world?.backEnd?.forward ? { ...agent, world: { ...agent.world, backEnd: undefined } } : agent;
}

/** Each job has its own world and limits, and no requirement applies. */
function packOf(sources: Source[]): Run["pack"] {
  const packs = sources.map(({ run }) => run.pack);
  const languages = distinct(packs.map(({ language }) => language?.tag ?? "English"));
  const [first] = packs;
  if (!first || languages.length > 1) {
    throw badInput(`These calls are in ${list(languages)}.`, "Replay one language at a time.");
  }
  const { today, timeZone, language, limits } = first;
  const name = distinct(packs.map((pack) => pack.name)).join(", ");
  return { name, today, timeZone, language, limits, requirements: [], scenarios: [], lines: {} };
}

function describe({ run, calls }: Source): ReplaySource {
  const { name, version, channels } = run.agent;
  return {
    ...{ runId: run.id, origin: run.origin ? "imported" : "simulated", startedAt: run.startedAt },
    agent: { name, version },
    channels: channels.filter((channel) => calls.some(({ key }) => key.channel === channel.name)),
    calls: calls.length,
  };
}

function refuseBadSize(calls: number, unplayed: Unplayed[]): void {
  if (calls > MAX_CALLS) {
    throw badInput(`That is ${calls} calls, and one run makes at most ${MAX_CALLS}.`, "Give fewer sources.");
  }
  if (calls > 0) return;
  const reasons = [...groupBy(unplayed, ({ skip }) => skip)].map(
    ([skip, { length }]) => `${count(length, "call")}: ${SKIPS[skip]}.`,
  );
  throw badInput(`There is no turn to replay. ${reasons.join(" ")}`, "Choose other calls, or another --channel.");
}
