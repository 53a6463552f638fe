// Wires a loop to the user's two commands, a copy of their folder, and the ordinary runs.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { type Command, signalThoseIn, startCommand } from "../../adapters/workshop/command.ts";
import { patchOf, pathInRepository } from "../../adapters/workshop/patch.ts";
import { MAX_CHANGE, type Version, WorkingCopy } from "../../adapters/workshop/working-copy.ts";
import { evidenceOf } from "../../reports/files/improve-evidence.ts";
import { criticalSet } from "../../rig/choose/critical-set.ts";
import { candidatesOf } from "../../rig/choose/evidence.ts";
import { distinct } from "../../rig/model/collections.ts";
import type { Comparison } from "../../rig/model/comparison.ts";
import { type Improvement, ORIGINAL } from "../../rig/model/improvement.ts";
import type { Pack } from "../../rig/model/pack.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { count, quote, roughly, shortList } from "../../rig/model/wording.ts";
import type { Brief, Calls, Held, Proposal, Workshop } from "../../rig/ports/workshop.ts";
import { disputedIn } from "../../rig/workflows/improve/failures.ts";
import { keepComparison } from "../check-change.ts";
import { holdRuns } from "../hold-run.ts";
import { prepareRun } from "../prepare-run.ts";
import { usingStore } from "../stored-runs.ts";
import { type Masks, masksFor } from "./masks.ts";
import { OwnAgent } from "./own-agent.ts";
import type { PreparedLoop } from "./prepare.ts";

const MAX_EXPLANATION_CHARS = 2000;
const MAX_LAST_WORDS_CHARS = 600;
const ALL = { limit: Number.MAX_SAFE_INTEGER, offset: 0 };
/** Through these a command would find the user's own code, as in an active virtualenv. */
const SEARCH_PATHS = ["PATH", "VIRTUAL_ENV", "PYTHONPATH", "NODE_PATH"];
/** These lead back to the user's folder. */
const WAYS_BACK = /^(?:OLDPWD|INIT_CWD|GIT_DIR|GIT_WORK_TREE|GIT_INDEX_FILE|npm_config_local_prefix|npm_package_json)$/;

export interface Setting {
  id: string;
  /** Where the loop's reports, evidence and logs go. */
  folder: string;
  env: NodeJS.ProcessEnv;
  note(text: string): void;
  /** How far the run in hand has got, until the next note. */
  tick(text: string): void;
  progress(soFar: Improvement): Promise<void>;
}

export class LocalWorkshop implements Workshop {
  readonly progress: Workshop["progress"];
  readonly #loop: PreparedLoop;
  readonly #setting: Setting;
  readonly #copy: WorkingCopy;
  readonly #masks: Masks;
  readonly #versions = new Map<number, Version>([[ORIGINAL, new Map()]]);

  constructor(loop: PreparedLoop, setting: Setting) {
    this.progress = setting.progress;
    this.#loop = loop;
    this.#setting = setting;
    this.#masks = masksFor(loop.inputs, loop.listing, setting.env);
    this.#copy = new WorkingCopy(loop.listing);
    // A second Ctrl-C exits at once.
    process.once("exit", this.close);
  }

  readonly close = (): void => {
    process.off("exit", this.close);
    signalThoseIn(this.#copy.folder, "SIGKILL");
    this.#copy.discard();
  };

  async propose(brief: Brief, signal: AbortSignal): Promise<Proposal> {
    const { round, failures } = brief;
    const parent = this.#version(brief.parent);
    this.#setting.note(`Round ${round}: asking the proposer about ${count(failures.length, "failure")}`);
    const masked = (_: string, value: unknown) => (typeof value === "string" ? this.#masks.stored(value) : value);
    const evidence = `${JSON.stringify(evidenceOf(brief), masked, 2)}\n`;
    const file = join(this.#copy.outside, "evidence.json");
    writeFileSync(file, evidence);
    this.#keepFile(round, "evidence.json", evidence);
    await this.#copy.checkOut(parent, signal);
    const nothing = { explanation: "", files: [], diff: "", leftOut: [], digest: "" };
    if (signal.aborted) return nothing;

    const command = this.#start(this.#loop.options.propose, { SIDETONE_EVIDENCE: file }, evidence);
    const failure = await failureOf(command, this.#loop.timeoutsMs.propose, signal);
    await command.stop();
    const lastWords = this.#keepLog(round, "proposer.log", command);
    const { version, leftOut, trespasses, isTooBig } = await this.#copy.read();
    this.#versions.set(round, version);
    const changes = isTooBig ? [] : this.#copy.changes(parent, version);
    const diff = this.#masks.code(patchOf(changes));
    if (diff) this.#keepFile(round, "change.diff", diff);
    const refusals = [
      trespasses.length > 0 && `It writes ${shortList(trespasses)}, which belongs to the tests and not to the agent.`,
      isTooBig && `It changes more than ${MAX_CHANGE.files} files, or ${MAX_CHANGE.bytes / 1e6} MB of them.`,
    ];
    return {
      explanation: this.#masks.output(command.printed().stdout).trim().slice(-MAX_EXPLANATION_CHARS),
      ...{ files: changes.map(({ path }) => path), diff, leftOut },
      digest: createHash("sha256").update(this.patch(round)).digest("hex"),
      fault: failure && `The proposer ${failure}.${lastWords}`,
      refusal: refusals.find((each) => each !== false),
    };
  }

  async call(round: number, { stage, scenarios, repeat, seed }: Calls, signal: AbortSignal): Promise<Held> {
    const { options, inputs, dialled, timeoutsMs, data } = this.#loop;
    const { env, id, note, tick } = this.#setting;
    const selection = stage === "full" ? { full: true, styles: [] } : { scenarios };
    // The version keeps what one candidate was seen to do from vouching for another. The fingerprint is the user's.
    const agent = {
      ...inputs.agent,
      version: `${inputs.agent.version}+${nameOf(round)}.${id}`,
      fingerprint: undefined,
    };
    const prepared = await prepareRun({ ...options, ...selection, repeat, seed }, env, undefined, { ...inputs, agent });
    const whose = round === ORIGINAL ? "the original" : `candidate ${round}`;
    note(`  ${stage === "full" ? "full check" : stage} of ${whose}: ${count(prepared.jobs.length, "call")}`);
    await this.#copy.checkOut(this.#version(round), signal);
    if (signal.aborted) return { fault: "It was stopped." };

    let done = 0;
    const observer = { note: tick, finished: () => tick(`${++done} of ${count(prepared.jobs.length, "call")}`) };
    let command: Command | undefined;
    let result: RunResult | undefined;
    const fault = await new OwnAgent(dialled, env).during(
      () => (command = this.#start(options.start)),
      async (signal) => void ([result] = await holdRuns([prepared], { data, signal }, env, observer)),
      { timeoutMs: timeoutsMs.start, signal },
    );
    const lastWords = command ? this.#keepLog(round, `agent-${stage}.log`, command) : "";
    return result && !fault ? { result } : { result, fault: `${fault}${lastWords}` };
  }

  criticalScenarios(): string[] {
    const { inputs, visible, data } = this.#loop;
    const { pack, agent } = inputs;
    const channelsOf = (id: string) =>
      distinct(visible.jobs.filter(({ key }) => key.scenario === id).map(({ key }) => key.channel));
    const callable = pack.scenarios.map((each) => [each, channelsOf(each.id)] as const).filter(([, on]) => on[0]);
    const history = usingStore(data, (store) => store.history(pack.name, agent.name));
    const candidates = candidatesOf(pack, new Map(callable), history);
    return criticalSet({ pack, candidates }).map(([{ scenario }]) => scenario.id);
  }

  disputes(pack: Pack) {
    return [this.#loop.options.data, this.#loop.data].flatMap((data) =>
      usingStore(data, ({ reviews, latest }) =>
        disputedIn(reviews.list({ kind: "dispute" }, ALL).items, pack, latest.packOf),
      ),
    );
  }

  keep(comparison: Comparison, hypothesis: string) {
    return keepComparison(comparison, { data: this.#loop.data, hypothesis });
  }

  /** From the user's files to that round's version, exactly, and so with nothing masked. */
  patch(round: number): string {
    const changes = this.#copy.changes(this.#version(ORIGINAL), this.#version(round));
    return patchOf(changes, pathInRepository(this.#loop.listing.root));
  }

  #version(round: number): Version {
    return this.#versions.get(round) as Version;
  }

  #start(line: string, more: NodeJS.ProcessEnv = {}, input?: string): Command {
    const inherited = Object.entries(this.#setting.env)
      .filter(([name]) => !WAYS_BACK.test(name))
      .map(([name, value = ""]) => [name, SEARCH_PATHS.includes(name) ? this.#copy.relocate(value) : value]);
    const cwd = this.#copy.folder;
    return startCommand(line, { cwd, env: { ...Object.fromEntries(inherited), PWD: cwd, ...more }, input });
  }

  /** Gives the end of it, to follow a sentence. */
  #keepLog(round: number, name: string, command: Command): string {
    const log = this.#masks.output(command.printed().all);
    if (!log.trim()) return "";
    this.#keepFile(round, name, log);
    const telling = log.replace(/^\s+at .*$/gm, "").replaceAll(this.#copy.folder, ".");
    return ` It printed: ${quote(telling.slice(-MAX_LAST_WORDS_CHARS), MAX_LAST_WORDS_CHARS)}`;
  }

  #keepFile(round: number, name: string, text: string): void {
    const folder = join(this.#setting.folder, nameOf(round));
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, name), text);
  }
}

const nameOf = (round: number) => (round === ORIGINAL ? "original" : `round-${round}`);

/** Waits for it to end. */
async function failureOf(command: Command, timeoutMs: number, signal: AbortSignal): Promise<string | undefined> {
  const over = new AbortController();
  return Promise.race([
    command.ended.then(({ ok, how }) => (ok ? undefined : how)),
    delay(timeoutMs, `did not finish within ${roughly(timeoutMs)}`, { signal: over.signal }),
    once(signal, "abort", { signal: over.signal }).then(() => "was stopped"),
  ]).finally(() => over.abort());
}
