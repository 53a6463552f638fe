import { randomInt } from "node:crypto";
import { holdersIn } from "../adapters/importers/files.ts";
import { digestOf, type Reading, unfit } from "../adapters/importers/source-file.ts";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { remembering } from "../rig/hear/remembering.ts";
import { assessReal } from "../rig/imports/assess.ts";
import { type Imported, takeCalls } from "../rig/imports/take.ts";
import type { CallVerdict } from "../rig/model/assessment.ts";
import { messageOf, RigError } from "../rig/model/errors.ts";
import type { Offer } from "../rig/model/imported.ts";
import { seededRandom } from "../rig/model/random.ts";
import { METHOD, type Run } from "../rig/model/run.ts";
import type { Store } from "../rig/ports/store.ts";
import { UsageTally } from "../rig/runs/usage-tally.ts";
import { maskName, maskPersonal } from "../rig/secrets/personal.ts";
import { masked } from "../rig/secrets/records.ts";
import { secretsIn } from "../rig/secrets/secrets.ts";
import { loadIdleAgent, openAssessors } from "./assessors.ts";
import { newCallId, newRunId } from "./ids.ts";
import { vetModules } from "./modules/vet.ts";
import { packageVersion } from "./package-root.ts";
import { openPack } from "./packs.ts";
import { DEFAULT_DATA_FOLDER } from "./run-options.ts";

const UNKNOWN_AGENT = { name: "agent", version: "unversioned" };
/** Of the refusals, which are all printed. */
const MAX_KEPT = 200;

export interface ImportOptions extends Partial<Pick<Reading, "agentSide" | "outbound">> {
  pack: string;
  /** An agent file, for its name, version, speech and judge. Nothing is dialled. */
  agent?: string;
  sample?: number;
  data?: string;
}

export interface ImportObserver {
  note(text: string): void;
  imported(call: { runId: string; name: string; verdict: CallVerdict }): void;
}

/** Each call is stored as soon as it is assessed, so the same command carries on from wherever one stopped. */
export async function importCalls(
  paths: string[],
  options: ImportOptions,
  { env, signal }: { env: NodeJS.ProcessEnv; signal: AbortSignal },
  observer: ImportObserver,
): Promise<Imported> {
  const { agentSide = "right", outbound = false, sample, data = DEFAULT_DATA_FOLDER } = options;
  if (sample === 0) throw unfit("A sample of 0 calls would import nothing.", "Give --sample 1 or more.");
  const { pack, secrets } = await generalPart(options.pack, env);
  const agent = options.agent ? await loadIdleAgent(options.agent, env) : undefined;
  const { holders, passedOver } = await holdersIn(paths, data, { agentSide, outbound, env, signal });
  // A folder that a schedule watches may well be empty.
  if (holders.length === 0 && !sample) {
    throw unfit("There is no recording, capture or transcript there.", "Give WAV, MP3, pcap, JSONL or CSV files.");
  }

  const usage = new UsageTally();
  const { judgeModel, judge, runModule, openSpeech } = openAssessors(agent, { env, signal }, (more) => usage.add(more));
  const speech = openSpeech(pack.language?.tag, (text) => observer.note(text));
  const assessing = { pack, secrets, outbound, recogniser: remembering(speech.recogniser), judge, runModule };
  const { name, version } = agent ?? UNKNOWN_AGENT;
  const run = newRun({ pack: masked(pack, secrets), agent: { name, version, channels: [] } });
  if (judgeModel) run.models = { judge: judgeModel.name };
  const imported: Imported = { known: 0, refused: [], passedOver };
  const names = new Map<string, number>();
  const store = openStore(data);

  const refuse = (source: string, error: unknown) => {
    if (signal.aborted) return;
    // These would be the same for every call.
    if (error instanceof RigError && error.code !== "bad-input") throw error;
    const reason = [messageOf(error), error instanceof RigError ? error.hint : ""].join(" ").trim();
    imported.refused.push({ source: secrets.mask(maskName(source)), reason: secrets.mask(maskPersonal(reason)) });
  };
  const take = async (offer: Offer) => {
    const digest = await offer.digest();
    if (store.imports.has(digest, pack.name)) {
      imported.known++;
      return false;
    }
    const call = await offer.read();
    if (call.tracks && !run.speech) {
      await speech.prepare({ speaks: false });
      run.speech = { recogniser: speech.recogniser.name, synthesiser: "none" };
    }
    // Masking can make two names alike.
    const safe = secrets.mask(maskName(offer.name));
    const times = (names.get(safe) ?? 0) + 1;
    names.set(safe, times);
    const source = {
      id: newCallId(),
      name: times > 1 ? `${safe} (${times})` : safe,
      digest,
      importedAt: run.startedAt,
    };
    const { record, hearing, assessment } = await assessReal(call, source, assessing);
    signal.throwIfAborted();
    const { id, key, channel } = record.job;
    if (!run.agent.channels.some(({ name }) => name === channel.name)) run.agent.channels.push(channel);
    store.together(() => {
      if (run.requested.length === 0) store.startRun(run);
      else store.imports.amend(run);
      store.addCalls(run.id, [{ id, key }]);
    });
    run.requested.push({ id, key });
    await store.addAttempt(run.id, record, hearing, assessment);
    observer.imported({ runId: run.id, name: source.name, verdict: assessment.verdict });
    return true;
  };

  const stop = () => void speech.close();
  signal.addEventListener("abort", stop);
  let [release, status]: [() => void, Run["status"]] = [() => {}, "interrupted"];
  try {
    release = claim(store, run);
    const guarded = (offer: Offer) =>
      take(offer).catch((error) => {
        refuse(offer.name, error);
        return false;
      });
    const sampling = sample ? { size: sample, random: seededRandom(run.seed) } : undefined;
    await takeCalls(holders, { take: guarded, refuse, signal }, sampling);
    if (!signal.aborted) status = "finished";
  } finally {
    signal.removeEventListener("abort", stop);
    await speech.close();
    try {
      if (run.requested.length > 0) {
        store.imports.amend({ ...run, usage: usage.totals, refused: imported.refused.slice(0, MAX_KEPT) });
        store.endRun(run.id, status, new Date().toISOString());
        imported.result = store.loadRun(run.id);
      }
    } finally {
      release();
      store.close();
    }
  }
  return imported;
}

/** A real call is of no scenario. */
async function generalPart(reference: string, env: NodeJS.ProcessEnv) {
  const loaded = await openPack(reference);
  const requirements = loaded.pack.requirements.filter(({ general }) => general);
  if (requirements.length === 0) {
    throw unfit(
      `The pack ${loaded.pack.name} has no general requirement, so nothing would be checked.`,
      "Add `general: true` to those that should hold in every call.",
    );
  }
  await vetModules(loaded, { file: "", channels: [] }, env);
  return { pack: { ...loaded.pack, requirements, scenarios: [] }, secrets: secretsIn(loaded.pack) };
}

function newRun(own: Pick<Run, "pack" | "agent">): Run {
  const now = new Date();
  return {
    ...{ id: newRunId(now), startedAt: now.toISOString(), status: "running", origin: "imported" },
    ...{ rigVersion: packageVersion, method: METHOD, seed: randomInt(1_000_000), concurrency: 1, world: "none" },
    ...{ ...own, unselectedChannels: [], requested: [], leftOut: [] },
  };
}

/** Two imports at once would each find the same call new. */
function claim(store: Store, { id, pack }: Run): () => void {
  try {
    return store.claim([id, `import-${digestOf([pack.name]).slice(0, 16)}`]);
  } catch (error) {
    if (!(error instanceof RigError) || error.code !== "bad-input") throw error;
    throw unfit(`Another process is importing calls for ${pack.name}.`, "Wait for it to end, or stop it.");
  }
}
