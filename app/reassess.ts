import { availableParallelism } from "node:os";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { remembering } from "../rig/hear/remembering.ts";
import { placedModules } from "../rig/inputs/pack/modules.ts";
import { badInput } from "../rig/model/errors.ts";
import type { Pack } from "../rig/model/pack.ts";
import type { RunReassessment, Store } from "../rig/ports/store.ts";
import { reassessRun } from "../rig/reassess/run.ts";
import { secretsIn } from "../rig/secrets/secrets.ts";
import { loadIdleAgent, openAssessors } from "./assessors.ts";
import { vetModules } from "./modules/vet.ts";
import { packageVersion } from "./package-root.ts";
import { openPack } from "./packs.ts";
import { DEFAULT_DATA_FOLDER } from "./run-options.ts";
import { type Chosen, chosenCalls, factsOf } from "./stored-calls.ts";
import { runIn } from "./stored-runs.ts";

export interface ReassessOptions {
  pack?: string;
  /** An agent file, for its recogniser and judge. Nothing is dialled. */
  agent?: string;
  hear?: boolean;
  dryRun?: boolean;
  data?: string;
}

/** Nothing is stored until every run is done, and then all of it is, so that no run is left half reassessed. */
export async function reassess(
  ids: string[],
  options: ReassessOptions,
  { env, signal }: { env: NodeJS.ProcessEnv; signal: AbortSignal },
  note: (text: string) => void,
): Promise<RunReassessment[]> {
  const loaded = options.pack === undefined ? undefined : await openPack(options.pack);
  if (loaded) await vetModules(loaded, { file: "", channels: [] }, env);
  const today = loaded?.pack;
  const agent = options.agent ? await loadIdleAgent(options.agent, env) : undefined;
  const { judge, runModule, openSpeech } = openAssessors(agent, { env, signal });
  const common = {
    ...{ today, signal, hearsAgain: options.hear ?? false, rigVersion: packageVersion, atOnce: availableParallelism() },
    judge,
    runModule,
    onProgress: (stage: string, done: number, total: number) => note(`${stage}: ${done} of ${total}`),
  };

  async function reassessOne({ result: { run }, calls }: Chosen, store: Store) {
    const speech = openSpeech(run.pack.language?.tag, note);
    const stop = () => void speech.close();
    signal.addEventListener("abort", stop);
    try {
      if (options.hear && run.speech) await speech.prepare({ speaks: false });
      // It is read again, now that no other process can change it.
      return await reassessRun(runIn(store, run.id, options.data), {
        ...{ ...common, store, recogniser: remembering(speech.recogniser), facts: factsOf(store, run) },
        ...{ only: new Set(calls.map(({ id }) => id)), at: new Date().toISOString() },
      });
    } finally {
      signal.removeEventListener("abort", stop);
      await speech.close();
    }
  }

  const store = openStore(options.data ?? DEFAULT_DATA_FOLDER, { create: false });
  let release = () => {};
  try {
    const chosen = chosenCalls(store, ids, options.data, { pack: today?.name });
    for (const each of chosen) refuseUnfit(each, today, options);
    if (!options.dryRun) release = store.claim(chosen.map(({ result }) => result.run.id));
    const done = [];
    for (const each of chosen) done.push(await reassessOne(each, store));
    if (!options.dryRun) store.reassess(done.filter(({ latest }) => latest.calls > 0));
    return done.map(({ run: { id: runId, origin, pack, agent }, latest }) => ({
      ...{
        runId,
        isImport: origin === "imported",
        pack: pack.name,
        agent: { name: agent.name, version: agent.version },
      },
      ...latest,
    }));
  } finally {
    release();
    store.close();
  }
}

function refuseUnfit({ result, calls }: Chosen, today: Pack | undefined, { hear, dryRun }: ReassessOptions): void {
  const { id, pack, origin } = result.run;
  if (calls.length < result.calls.length && !dryRun) {
    throw badInput(
      "A run's calls are reassessed together, so that all their verdicts rest on the same checks.",
      `Give the run, ${id}, or add --dry-run.`,
    );
  }
  if (today && today.name !== pack.name) {
    throw badInput(`Run ${id} is of the pack ${pack.name}, and not ${today.name}.`, "Give that pack, or another run.");
  }
  if (today) {
    if (!origin || today.requirements.some(({ general }) => general)) return;
    throw badInput(
      `The pack ${today.name} has no general requirement, so nothing would be checked in an import.`,
      "Add `general: true` to those that should hold in every call.",
    );
  }
  const need =
    (placedModules(pack).length > 0 && "has checks in modules, which are run only from a pack that you give") ||
    (secretsIn(pack).any && "has secret facts, whose values are not stored") ||
    (hear && origin && "is an import, in which a new hearing could bring up one of the pack's secrets");
  if (need) throw badInput(`Run ${id} ${need}.`, `Give --pack with the file of ${pack.name}.`);
}
