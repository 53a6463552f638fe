import type { RunModule } from "../checks/module.ts";
import { conduct, unconnected } from "../conduct/conduct.ts";
import { Judge } from "../judge/judge.ts";
import type { Assessment, RunFacts } from "../model/assessment.ts";
import type { CallJob, CallRecord, Ending } from "../model/call.ts";
import { messageOf } from "../model/errors.ts";
import type { Hearing } from "../model/hearing.ts";
import { MAX_ATTEMPTS } from "../model/limits.ts";
import type { CallResult, RequestedCall, Run } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import type { Caller } from "../ports/caller.ts";
import type { Channel } from "../ports/channel.ts";
import type { ChatModel, Models } from "../ports/chat-model.ts";
import type { Clock } from "../ports/clock.ts";
import type { HostLoad } from "../ports/host-load.ts";
import type { Recogniser, Synthesiser } from "../ports/speech.ts";
import type { Store } from "../ports/store.ts";
import type { Tape } from "../ports/tape.ts";
import type { WorldHost } from "../ports/world.ts";
import { secretsIn } from "../secrets/secrets.ts";
import { type Assessed, assessCall, NOT_HEARD } from "./assess-call.ts";
import { BillGuard } from "./bill-guard.ts";
import { Breaker } from "./breaker.ts";
import { concealed } from "./concealed.ts";
import type { StepAside } from "./dispatch.ts";
import { hearCall } from "./hear-call.ts";
import { isOwed, isRigAtFault, type Tries, triesOf } from "./owed.ts";
import { NO_MODEL, Refusals, speechFor } from "./refusals.ts";
import { Settling } from "./settling.ts";
import type { UsageTally } from "./usage-tally.ts";
import type { Held, Holding, Workers } from "./workers.ts";

export interface RunObserver {
  /** More calls were requested, after those that the run began with. */
  added?(calls: RequestedCall[]): void;
  started?(call: RequestedCall): void;
  said?(callId: string, speaker: "caller" | "agent", text: string): void;
  /** An inconclusive call may yet be decided by what the rest of the run shows. */
  finished?(call: RequestedCall, assessment: Assessment): void;
}

export interface RunParts {
  channelOf(job: CallJob): Channel;
  callerOf(job: CallJob, model?: ChatModel): Caller;
  worlds: WorldHost | undefined;
  /** Absent when the calls are held in this process. */
  workers?: Workers;
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  models?: Models;
  runModule?: RunModule;
  usage?: UsageTally;
  store: Store;
  clock: Clock;
  hostLoad?: HostLoad;
  newTape?(): Tape;
  calendar(): Date;
  /** Takes secrets out of a message about the connection. */
  conceal(text: string): string;
  signal: AbortSignal;
  observer: RunObserver;
  /** New calls a minute on each channel. */
  callsPerMinute?: number;
}

/** What the runs that are held together have in common. */
export interface Shared {
  stagger(job: CallJob): Promise<void>;
  /** Stores what has been asked of services so far, so that a kill does not lose it. */
  keepUsage(): void;
  /** Whether a call that was inconclusive gets another attempt. */
  retries(job: CallJob, assessment: Assessment): boolean;
}

/** Holds, hears, assesses and stores the calls of one run. */
export class Execution {
  readonly #run: Run;
  readonly #parts: RunParts;
  readonly #shared: Shared;
  readonly #guard: BillGuard;
  readonly #breaker = new Breaker();
  readonly #refusals = new Refusals();
  readonly #judge: Judge | undefined;
  readonly #settling: Settling;
  readonly #tries = new Map<string, Tries>();
  readonly #attempted = new Set<string>();

  constructor(run: Run, parts: RunParts, shared: Shared) {
    this.#shared = shared;
    this.#guard = new BillGuard(parts.clock, parts.callsPerMinute);
    this.#run = run;
    const { recogniser, synthesiser, models } = parts;
    this.#parts = {
      ...parts,
      recogniser: this.#refusals.recogniser(recogniser),
      synthesiser: this.#refusals.synthesiser(synthesiser),
      models: { ...models, caller: models?.caller && this.#refusals.caller(models.caller) },
    };
    this.#judge = models?.judge && new Judge(models.judge, parts.signal);
    this.#settling = new Settling(run.agent, parts.store, parts.worlds);
  }

  /** Takes over what a stopped run had stored, and gives the jobs that are left. */
  resume(jobs: CallJob[], stored: CallResult[]): CallJob[] {
    const calls = new Map(stored.map((call) => [call.id, call]));
    const isMasked = secretsIn(this.#run.pack).any;
    return jobs.filter((job) => {
      const call = calls.get(job.id);
      if (!call) return true;
      const [last, tries] = [lastAttempt(call), triesOf(call)];
      this.#tries.set(job.id, tries);
      if (!last || isOwed(call) || this.#retries(job, last.assessment, tries)) return true;
      const { log, hearing, assessment, removal } = last;
      this.#attempted.add(job.id);
      this.#settling.add({ callId: job.id, attempt: log.attempt, hearing, assessment }, !isMasked && !removal);
      return false;
    });
  }

  /** The calls that have had an attempt, other than one that a stop cut short. */
  get attempted(): number {
    return this.#attempted.size;
  }

  readyAtMs(job: CallJob): number {
    return this.#guard.readyAtMs(job);
  }

  /** Resolves to whether the call needs another attempt. */
  async attempt(job: CallJob, stepAside: StepAside): Promise<boolean> {
    const { store, clock, worlds, observer } = this.#parts;
    const { dialled = 0, whole = 0 } = this.#tries.get(job.id) ?? {};
    const attempt = dialled + 1;
    const tries = { dialled: attempt, whole: whole + 1 };
    this.#tries.set(job.id, tries);
    this.#attempted.add(job.id);
    observer.started?.(job);
    let leftAtMs: number | undefined;
    const leave = () => {
      leftAtMs = clock.nowMs();
      return stepAside();
    };
    const { startedAt, dialledMs, hearing: heard, ...conducted } = await this.#conduct(job, attempt, leave);
    const record: CallRecord = { origin: job.replay ? "replayed" : "simulated", job, attempt, startedAt, ...conducted };
    const { facts } = this.#settling;
    const { hearing, assessment } = await this.#assess(record, facts, heard);
    this.#guard.ended(job, record.ending, hearing);
    const alone = job.world !== undefined && worlds?.tellsApart(job) === false;
    const pace = { heldMs: Math.round((leftAtMs ?? clock.nowMs()) - dialledMs), ...(alone && { alone }) };
    this.#shared.keepUsage();
    await store.addAttempt(this.#run.id, { ...record, pace }, hearing, assessment);

    if (this.#retries(job, assessment, tries)) return true;
    this.#settling.add({ callId: job.id, attempt, facts, hearing, assessment });
    observer.finished?.(job, assessment);
    return false;
  }

  settle(): Promise<void> {
    const { recogniser, runModule, signal } = this.#parts;
    return this.#settling.settle(signal, (record, { hearing, assessment }, facts) => {
      const judging = { runModule, judge: this.#judge, earlier: assessment.judgements };
      return assessCall(record, hearing, this.#run.pack, facts, recogniser, judging);
    });
  }

  #retries(job: CallJob, assessment: Assessment, { whole }: Tries): boolean {
    if (whole >= MAX_ATTEMPTS || this.#parts.signal.aborted || this.#unserved(job)) return false;
    return isRigAtFault(assessment) || (assessment.verdict === "inconclusive" && this.#shared.retries(job, assessment));
  }

  async #conduct(
    job: CallJob,
    attempt: number,
    stepAside: StepAside,
  ): Promise<Held & { startedAt: string; dialledMs: number }> {
    const { channelOf, models, worlds, workers, observer, conceal, store, clock, calendar } = this.#parts;
    const times = { startedAt: calendar().toISOString(), dialledMs: clock.nowMs() };
    const refusal = this.#unserved(job) ?? this.#guard.refusal(job) ?? this.#breaker.refusal(job.key.channel);
    if (refusal) return { ...unconnected(refusal), ...times };
    this.#guard.dialled(job);
    // A late request from an earlier attempt must not land in this one.
    const callId = attempt === 1 ? job.id : `${job.id}-${attempt}`;
    const holding: Holding = {
      callId,
      world: job.world && worlds?.open(job, callId),
      callerModel: models?.caller,
      dialling: async () => {
        store.noteDial(job.id, attempt, calendar().toISOString());
        if (channelOf(job).capabilities.hears === "audio") await this.#shared.stagger(job);
        times.startedAt = calendar().toISOString();
        times.dialledMs = clock.nowMs();
      },
      onSaid: (speaker, text) => observer.said?.(job.id, speaker, text),
    };
    const held = await (workers ? workers.hold(job, holding) : this.#holdHere(job, holding, stepAside));
    const safe = concealed(held, this.#run.pack, conceal);
    this.#breaker.note(job.key.channel, safe.ending);
    return { ...held, ...safe, ...times };
  }

  async #holdHere(job: CallJob, { dialling, callerModel, ...holding }: Holding, stepAside: StepAside): Promise<Held> {
    const { channelOf, callerOf } = this.#parts;
    await dialling();
    return conduct(job, {
      ...this.#parts,
      ...holding,
      stepAside,
      channel: channelOf(job),
      caller: callerOf(job, callerModel),
    });
  }

  #unserved(job: CallJob): Ending | undefined {
    const needs = speechFor(this.#parts.channelOf(job).capabilities);
    if (job.caller.kind === "improvising") {
      if (!this.#parts.models?.caller) return NO_MODEL;
      needs.push("caller");
    }
    return this.#refusals.refusal(needs);
  }

  async #assess(record: CallRecord, facts: RunFacts, heard?: Promise<Hearing>): Promise<Assessed> {
    const { recogniser } = this.#parts;
    try {
      const hearing = await (heard ?? hearCall(record, this.#run.pack, recogniser));
      return await assessCall(record, hearing, this.#run.pack, facts, recogniser, {
        judge: this.#judge,
        runModule: this.#parts.runModule,
      });
    } catch (error) {
      const reason = `${NOT_HEARD}: ${messageOf(error)}`;
      return {
        hearing: { engine: recogniser.name, turns: [], noises: [] },
        assessment: { verdict: "error", cause: "rig", reason, checks: [], turnVerdicts: [] },
      };
    }
  }
}
