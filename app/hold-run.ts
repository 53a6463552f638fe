import { setMaxListeners } from "node:events";
import { HostLoadWatch } from "../adapters/clock/host-load.ts";
import { systemClock } from "../adapters/clock/system-clock.ts";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { requirementsFor } from "../rig/checks/assess.ts";
import { remembering } from "../rig/hear/remembering.ts";
import { concealer, resolveSection } from "../rig/inputs/environment.ts";
import { checksIn } from "../rig/inputs/pack/references.ts";
import type { CallJob } from "../rig/model/call.ts";
import { RigError } from "../rig/model/errors.ts";
import type { Pack } from "../rig/model/pack.ts";
import type { RunResult } from "../rig/model/run.ts";
import type { Usage } from "../rig/model/usage.ts";
import type { Caller } from "../rig/ports/caller.ts";
import type { Channel } from "../rig/ports/channel.ts";
import type { Models } from "../rig/ports/chat-model.ts";
import { executeRun, type RunObserver } from "../rig/runs/execute.ts";
import { rehearse } from "../rig/runs/rehearse.ts";
import { UsageTally } from "../rig/runs/usage-tally.ts";
import { secretsIn } from "../rig/secrets/secrets.ts";
import { createCaller } from "../simulators/caller/caller.ts";
import { Channels } from "./channels.ts";
import { openModels, tryModel } from "./models.ts";
import { checkModules } from "./modules/checks.ts";
import type { PreparedRun } from "./prepare-run.ts";
import { DEFAULT_DATA_FOLDER, type RunOptions } from "./run-options.ts";
import { fetchingNote } from "./set-up-notes.ts";
import { type LocalSpeech, openSpeech } from "./speech.ts";
import { openWorld } from "./world.ts";

export interface Observer extends RunObserver {
  /** What set-up is doing. */
  note?(text: string): void;
}

/** Wires the parts together, makes the calls, and frees everything whatever happens. */
export async function holdRun(
  { run, jobs, agent, callsPerMinute }: PreparedRun,
  options: Pick<RunOptions, "data" | "signal">,
  env: NodeJS.ProcessEnv,
  observer: Observer = {},
): Promise<RunResult> {
  const signal = AbortSignal.any(options.signal ? [options.signal] : []);
  setMaxListeners(0, signal);
  const usage = new UsageTally();
  const services = { count: (more: Usage) => usage.add(more), conceal: concealer(agent, env) };
  const models = openModels({ ...services, settings: resolveSection(agent, "models", env) });
  const store = openStore(options.data ?? DEFAULT_DATA_FOLDER);
  const channels = new Channels(env);
  const { areIn, mask } = secretsIn(run.pack);
  const speech = openSpeech({
    ...services,
    env,
    settings: resolveSection(agent, "speech", env),
    language: run.pack.language?.tag,
    isSecret: areIn,
    onProgress: (progress) => observer.note?.(fetchingNote(progress)),
  });
  const hostLoad = new HostLoadWatch(systemClock);
  const open: { close(): unknown }[] = [store, channels, speech, hostLoad];
  try {
    const worlds = await openWorld(agent, jobs, env);
    if (worlds) open.push(worlds);

    if (models.caller || models.judge) run.models = { caller: models.caller?.name, judge: models.judge?.name };
    await tryModels(models, run.pack, jobs, signal, observer);

    const used = agent.channels.filter(({ name }) => jobs.some((job) => job.key.channel === name));
    const ready = new Map(
      await Promise.all(used.map(async (spec) => [spec.name, await channels.prepare(spec)] as const)),
    );
    const channelOf = (job: CallJob) => ready.get(job.key.channel) as Channel;
    const callerOf = (job: CallJob, model = models.caller) =>
      createCaller(job, speech.voiceFor(job.caller.persona), model && { model, mask });
    if (jobs.some((job) => channelOf(job).capabilities.hears === "audio")) {
      run.speech = { recogniser: speech.recogniser.name, synthesiser: speech.synthesiser.name };
      const speakers = jobs
        .filter((job) => channelOf(job).capabilities.sends === "audio" && (models.caller || !improvises(job)))
        .map((job) => callerOf(job));
      await prepareSpeech(speech, speakers, signal, observer);
    }

    await executeRun(run, jobs, {
      channelOf,
      callerOf,
      worlds,
      recogniser: remembering(speech.recogniser),
      synthesiser: speech.synthesiser,
      store,
      clock: systemClock,
      hostLoad,
      calendar: () => new Date(),
      conceal: services.conceal,
      models,
      runModule: checkModules({ env, signal }, services.conceal),
      usage,
      signal,
      observer,
      callsPerMinute,
    });
    const result = store.loadRun(run.id);
    if (!result) throw new RigError({ code: "store", message: `Run ${run.id} is missing from the store.` });
    return result;
  } finally {
    await Promise.allSettled(open.map(async (part) => part.close()));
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

async function prepareSpeech(speech: LocalSpeech, callers: Caller[], signal: AbortSignal, observer: Observer) {
  // A download can take minutes, and only closing stops it.
  const stop = () => void speech.close();
  signal.addEventListener("abort", stop);
  try {
    observer.note?.("Starting the recogniser");
    await speech.prepare({ speaks: callers.length > 0 });
    await rehearse(callers, speech.synthesiser, signal, (done, total) =>
      observer.note?.(`Preparing the caller's lines: ${done} of ${total}`),
    );
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    signal.removeEventListener("abort", stop);
  }
}
