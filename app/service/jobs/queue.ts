// Jobs take turns, since any two would fight over the cores and most over the world's port. The line is kept in the
// store, so it holds across every service that uses it.
import { isActive, type Job } from "../../../rig/model/job.ts";
import { EXIT, INTERRUPTED } from "../../cli/host.ts";
import { newJobId } from "../../ids.ts";
import type { ServiceContext } from "../context.ts";
import { problemOf, withoutPaths } from "../problems.ts";
import type { JobNews, Launcher } from "./launcher.ts";

const LOOK_MS = 500;
/** From being asked to stop, to being killed. */
const GRACE_MS = 60_000;
const STOPPED = "The service was stopped.";
const OVERLAP = "Its turn before had not ended.";

export type Wanted = Pick<Job, "kind" | "schedule" | "pack" | "agent"> & Partial<Pick<Job, "createdAt">>;

/** What changes too often to be stored. */
export interface Progress {
  /** What it is waiting for, or setting up. */
  note?: string;
  calls?: { done: number; total: number };
}

interface Own {
  args: string[];
  progress: Progress;
  runIds: string[];
  outcome: Partial<Job>;
  isStarted?: boolean;
  killer?: NodeJS.Timeout;
}

type Parts = Pick<ServiceContext, "store" | "dataDir" | "project" | "log" | "now">;

export class JobQueue {
  readonly #parts: Parts;
  readonly #launcher: Launcher;
  readonly #own = new Map<string, Own>();
  readonly #timer = setInterval(() => this.look(), LOOK_MS);
  #onEmpty?: () => void;

  constructor(parts: Parts, launcher: Launcher) {
    this.#parts = parts;
    this.#launcher = launcher;
  }

  /** Gives nothing when another service has taken this turn of the schedule. */
  add(wanted: Wanted, args: string[]): Job | undefined {
    const { store } = this.#parts;
    const job = store.together(() => {
      const now = this.#now();
      const overlaps = wanted.schedule && store.jobs.active(now).some(({ schedule }) => schedule === wanted.schedule);
      const state = overlaps ? ({ status: "skipped", message: OVERLAP } as const) : ({ status: "queued" } as const);
      const job: Job = { id: newJobId(), createdAt: now, ...wanted, runIds: [], ...state };
      return store.jobs.add(job) ? job : undefined;
    });
    if (!job) return undefined;
    this.#log(job.id);
    if (isActive(job)) this.#own.set(job.id, { args, progress: {}, runIds: [], outcome: {} });
    this.look();
    return store.jobs.get(job.id);
  }

  /** Starts the job whose turn it is, and stops those that were cancelled, through this service or another. */
  look(): void {
    if (this.#own.size === 0) return;
    this.#safely(() => {
      const { jobs } = this.#parts.store;
      let isFirst = true;
      for (const { id, cancelRequested } of jobs.active(this.#now())) {
        const own = this.#own.get(id);
        if (own?.outcome.endedAt) this.#end(id, own.outcome);
        else if (own && (cancelRequested || this.#onEmpty)) this.#stop(id, own);
        else if (own && !own.isStarted) {
          if (!isFirst) own.progress = { note: "Waiting for the job ahead of it" };
          else if (jobs.isAnyRunInUse()) own.progress = { note: "Waiting for a run that another process is making" };
          else this.#start(id, own);
        }
        isFirst &&= own !== undefined && !this.#own.has(id);
      }
    });
  }

  progressOf(id: string): Progress | undefined {
    return this.#own.get(id)?.progress;
  }

  isBroken(): boolean {
    return this.#launcher.isBroken();
  }

  /** Cancels this service's jobs, and waits for them to keep what they have finished. */
  async close(): Promise<void> {
    await new Promise<void>((resolve) => {
      this.#onEmpty = resolve;
      if (this.#own.size === 0) resolve();
      else this.look();
    });
    clearInterval(this.#timer);
    this.#launcher.close();
  }

  #start(id: string, own: Own): void {
    this.#parts.store.jobs.update(id, { status: "running", startedAt: this.#now() });
    Object.assign(own, { isStarted: true, progress: { note: "Starting" } });
    this.#launcher.start(id, own.args, (news) => this.#safely(() => this.#hear(id, own, news)));
    this.#log(id);
  }

  #stop(id: string, own: Own): void {
    if (this.#onEmpty) own.outcome.message = STOPPED;
    if (!own.isStarted) this.#end(id, { ...own.outcome, status: "cancelled", endedAt: this.#now() });
    if (!own.isStarted || own.killer) return;
    this.#launcher.end(id, "stop");
    own.killer = setTimeout(() => this.#launcher.end(id, "kill"), GRACE_MS);
  }

  #hear(id: string, own: Own, news: JobNews): void {
    switch (news.type) {
      case "note":
        own.progress = { note: news.text };
        return;
      case "calls":
        own.progress = { calls: { done: news.done, total: news.total } };
        return;
      case "runs":
        own.runIds.push(...news.runIds);
        this.#parts.store.jobs.update(id, { runIds: own.runIds });
        return;
      case "outcome":
        if (!own.killer) own.outcome = { verdict: news.verdict, message: withoutPaths(news.message, this.#parts) };
        return;
      case "failure":
        own.outcome = { status: "failed", message: withoutPaths(news.message, this.#parts) };
        return;
      case "exit":
        clearTimeout(own.killer);
        // It is stored by the next look, and by a later one if the store refuses it.
        own.outcome = {
          ...endingOf(news, own),
          runIds: own.runIds,
          exitCode: news.code ?? undefined,
          endedAt: this.#now(),
        };
        this.look();
    }
  }

  #end(id: string, outcome: Partial<Job>): void {
    this.#parts.store.jobs.update(id, outcome);
    this.#own.delete(id);
    this.#log(id);
    if (this.#own.size === 0) this.#onEmpty?.();
  }

  /** Not its message, which can quote a call. */
  #log(id: string): void {
    const { kind, status, schedule, runIds, exitCode, verdict } = this.#parts.store.jobs.get(id) ?? {};
    const level = status === "failed" || status === "skipped" ? "warn" : "info";
    this.#parts.log?.[level]({ job: id, kind, schedule, runIds, exitCode, verdict }, `job ${status}`);
  }

  /** A full disk must not take the desk down, nor keep the service from stopping. */
  #safely(work: () => void): void {
    try {
      work();
    } catch (error) {
      this.#parts.log?.error(problemOf(error, this.#parts), "jobs could not be kept");
      this.#onEmpty?.();
    }
  }

  #now(): string {
    return this.#parts.now().toISOString();
  }
}

function endingOf({ code, signal }: Extract<JobNews, { type: "exit" }>, { outcome, killer }: Own): Partial<Job> {
  if (code === INTERRUPTED || (killer && code === null)) return { status: "cancelled", message: outcome.message };
  if (outcome.status === "failed") return outcome;
  if (code === EXIT.passed || code === EXIT.failed || code === EXIT.undecided)
    return { ...outcome, status: "finished" };
  return { status: "failed", message: `Its process ended with ${signal ?? `code ${code}`}.` };
}
