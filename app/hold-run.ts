import { setMaxListeners } from "node:events";
import { HostLoadWatch } from "../adapters/clock/host-load.ts";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { diskTape } from "../adapters/spool/spool.ts";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { requirementsFor } from "../rig/checks/assess.ts";
import { remembering } from "../rig/hear/remembering.ts";
import { concealer, resolveSection } from "../rig/inputs/environment.ts";
import type { CallJob } from "../rig/model/call.ts";
import { checksIn } from "../rig/model/conditions.ts";
import type { Pack } from "../rig/model/pack.ts";
import type { RunResult } from "../rig/model/run.ts";
import type { Usage } from "../rig/model/usage.ts";
import type { Channel } from "../rig/ports/channel.ts";
import type { Models } from "../rig/ports/chat-model.ts";
import { type Arm, type Course, executeRuns } from "../rig/runs/execute.ts";
import type { RunObserver } from "../rig/runs/execution.ts";
import { UsageTally } from "../rig/runs/usage-tally.ts";
import { secretsIn } from "../rig/secrets/secrets.ts";
import { createCaller } from "../simulators/caller/caller.ts";
import { Channels } from "./channels.ts";
import { openModels, tryModel } from "./models.ts";
import { checkModules } from "./modules/checks.ts";
import type { PreparedRun } from "./prepare-run.ts";
import { prepareSpeech } from "./prepare-speech.ts";
import { DEFAULT_DATA_FOLDER, type RunOptions } from "./run-options.ts";
import { fetchingNote } from "./set-up-notes.ts";
import { openSpeech } from "./speech.ts";
import type { Spread } from "./workers/spread.ts";
import { Worlds } from "./world.ts";

export interface Observer extends RunObserver {
  /** What set-up is doing. */
  note?(text: string): void;
  /** A worker has joined, been lost or been left out. */
  report?(text: string): void;
}

export interface HoldOptions extends Pick<RunOptions, "data" | "signal"> {
  course?: Course;
}

/**
 * Wires the parts together, makes the calls, and frees everything whatever happens. Several runs of one pack are
 * interleaved, and all have the first one's speech and models, so that the instrument is the same.
 */
export async function holdRuns<Runs extends [PreparedRun, ...PreparedRun[]]>(
  prepared: [...Runs],
  options: HoldOptions,
  env: NodeJS.ProcessEnv,
  observer: Observer = {},
): Promise<{ [Index in keyof Runs]: RunResult }> {
  const [
    {
      run: { pack, concurrency, usage: usedBefore = [] },
      agent: lead,
      spreading,
    },
  ] = prepared;
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  const usage = new UsageTally();
  for (const each of usedBefore) usage.add(each);
  const concealers = prepared.map(({ agent }) => concealer(agent, env));
  const conceal = (text: string) => concealers.reduce((safer, each) => each(safer), text);
  const services = { count: (more: Usage) => usage.add(more), conceal };
  const models = openModels({ ...services, settings: resolveSection(lead, "models", env) });
  const store = openStore(options.data ?? DEFAULT_DATA_FOLDER);
  const channels = new Channels(env, concurrency);
  const worlds = new Worlds(env);
  const { areIn, mask } = secretsIn(pack);
  const speech = openSpeech({
    ...services,
    env,
    settings: resolveSection(lead, "speech", env),
    language: pack.language?.tag,
    isSecret: areIn,
    onProgress: (progress) => observer.note?.(fetchingNote(progress)),
  });
  const hostLoad = new HostLoadWatch(systemClock);
  const callerOf = (job: CallJob, model = models.caller) =>
    createCaller(job, speech.voiceFor(job.caller.persona), model && { model, mask });
  const common = {
    callerOf,
    recogniser: remembering(speech.recogniser),
    synthesiser: speech.synthesiser,
    store,
    clock: systemClock,
    hostLoad,
    newTape: diskTape,
    calendar: () => new Date(),
    conceal,
    models,
    runModule: checkModules({ env, signal }, conceal),
    signal,
    observer,
  };
  const note = (text: string) => observer.note?.(text);
  let spread: Spread | undefined;
  try {
    const report = (text: string) => observer.report?.(text);
    const spreadParts = { signal, note, report, count: services.count };
    spread = spreading && (await (await import("./workers/spread.ts")).openSpread(spreading, spreadParts));
    const arms: Arm[] = [];
    for (const { run, jobs: planned, jobFor, agent, callsPerMinute, earlier } of prepared) {
      const jobs = earlier?.jobs ?? planned;
      const world = await worlds.open(agent, jobs);
      const used = agent.channels.filter(({ name }) => run.requested.some(({ key }) => key.channel === name));
      const ready = new Map(
        await Promise.all(used.map(async (spec) => [spec.name, await (spread ?? channels).prepare(spec)] as const)),
      );
      const channelOf = (job: CallJob) => ready.get(job.key.channel) as Channel;
      if (models.caller || models.judge) run.models = { caller: models.caller?.name, judge: models.judge?.name };
      if ([...ready.values()].some(({ capabilities: { hears, sends } }) => hears === "audio" || sends === "audio")) {
        run.speech = { recogniser: speech.recogniser.name, synthesiser: speech.synthesiser.name };
      }
      const parts = {
        ...common,
        channelOf,
        worlds: world,
        workers: spread?.workersFor(arms.length),
        callsPerMinute,
        usage: arms.length === 0 ? usage : undefined,
      };
      arms.push({ run, jobs, jobFor, parts, stored: earlier?.result.calls });
    }
    await tryModels(
      models,
      pack,
      arms.flatMap(({ jobs }) => jobs),
      signal,
      observer,
    );
    const speakers = arms
      .flatMap(({ jobs, parts }) => jobs.filter((job) => parts.channelOf(job).capabilities.sends === "audio"))
      .filter((job) => models.caller || !improvises(job));
    await spread?.start(prepared, speakers);
    if (arms.some(({ run }) => run.speech)) {
      // Where workers speak, the recogniser is still needed here, for the checks that listen again.
      await prepareSpeech(speech, spread ? [] : speakers.map((job) => callerOf(job)), signal, note);
    }
    return (await executeRuns(arms as [Arm, ...Arm[]], options.course)) as { [Index in keyof Runs]: RunResult };
  } finally {
    await Promise.allSettled([store, channels, speech, hostLoad, worlds, spread].map(async (part) => part?.close()));
  }
}

const improvises = ({ caller }: CallJob) => caller.kind === "improvising";

/** A wrong address or key is found before any call is paid for. */
async function tryModels(models: Models, pack: Pack, jobs: CallJob[], signal: AbortSignal, observer: Observer) {
  const scenarios = [...new Set(jobs.map(({ key }) => key.scenario))];
  const checks = scenarios.flatMap((id) => requirementsFor(pack, id)).flatMap(({ check }) => checksIn(check));
  const needed = [jobs.some(improvises) && models.caller, checks.some(({ kind }) => kind === "judge") && models.judge];
  try {
    for (const model of needed) {
      if (!model) continue;
      observer.note?.(`Trying the model ${model.name}`);
      await tryModel(model, signal);
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  }
}
