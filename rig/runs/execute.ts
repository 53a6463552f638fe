import type { Assessment } from "../model/assessment.ts";
import type { CallJob } from "../model/call.ts";
import { RigError } from "../model/errors.ts";
import type { CallResult, RequestedCall, Run, RunResult } from "../model/run.ts";
import { type Clock, sleep } from "../ports/clock.ts";
import { keepingSecrets } from "../secrets/keeping.ts";
import { type DispatchOptions, dispatch } from "./dispatch.ts";
import { Execution, type RunParts } from "./execution.ts";
import type { Plan } from "./plan.ts";
import { stagesOf } from "./stages.ts";

/** The gap between voice calls shrinks so that all the places are filled within the ramp. */
const DIAL_GAP_MS = 900;
/** With a rounder figure, the gap would often be whole frames, and every call's frames would fall due together. */
const RAMP_MS = 7700;

/** One of the runs that are held together. */
export interface Arm extends Pick<Plan, "jobs" | "jobFor"> {
  run: Run;
  parts: RunParts;
  /** Its calls so far, when it is resumed. `jobs` then has one for each. */
  stored?: CallResult[];
}

export type FurtherCall = Omit<RequestedCall, "id">;

/** What a run does beyond its plan. */
export interface Course {
  /** Once the calls so far are over: further calls for each run. None ends them all. */
  more?(results: RunResult[]): FurtherCall[][];
  /** Whether an inconclusive call gets another attempt. */
  retries?(job: CallJob, assessment: Assessment): boolean;
  /** No call starts later than this after the first. */
  limitMs?: number;
}

/** Holds every call of these runs, side by side. The first run's clock, signal, store and concurrency serve them all. */
export async function executeRuns(given: [Arm, ...Arm[]], course: Course = {}): Promise<RunResult[]> {
  const [
    {
      run: { concurrency },
      parts: { clock, signal, calendar, store, usage },
    },
  ] = given;
  const keepUsage = () => usage?.totals.length && store.noteUsage(given[0].run.id, usage.totals);
  const shared = { keepUsage, stagger: staggering(clock, concurrency), retries: course.retries ?? (() => false) };
  const arms = given.map((arm) => {
    const parts = keepingSecrets(arm.run.pack, arm.parts);
    return { ...arm, parts, execution: new Execution(arm.run, parts, shared), requested: arm.run.requested.length };
  });
  const outOfTime = new AbortController();
  const stop = AbortSignal.any([signal, outOfTime.signal]);

  async function hold(batches: CallJob[][]): Promise<void> {
    const owners = new Map(arms.flatMap((arm, index) => batches[index]?.map((job) => [job, arm] as const) ?? []));
    const ownerOf = (job: CallJob) => owners.get(job) as (typeof arms)[number];
    const jobs = interleaved(batches);
    const options: Omit<DispatchOptions, "concurrency"> = {
      worlds: {
        admits: (job) => ownerOf(job).parts.worlds?.admits(job) ?? true,
        onChange: (listener) => {
          for (const { parts } of arms) parts.worlds?.onChange(listener);
        },
      },
      clock,
      signal: stop,
      readyAtMs: (job) => ownerOf(job).execution.readyAtMs(job),
      attempt: (job, stepAside) => ownerOf(job).execution.attempt(job, stepAside),
    };
    for (const stage of stagesOf(jobs, concurrency))
      await dispatch(jobs.filter(stage.has), { ...options, concurrency: stage.concurrency });
    for (const { execution } of arms) await execution.settle();
  }

  function request(arm: (typeof arms)[number], further: FurtherCall[]): CallJob[] {
    const jobs = further.map(({ key }) => arm.jobFor(key, arm.requested++));
    const calls = jobs.map(({ id, key }, index) => ({ id, key, purpose: further[index]?.purpose }));
    if (calls.length > 0) {
      arm.parts.store.addCalls(arm.run.id, calls);
      arm.parts.observer.added?.(calls);
    }
    return jobs;
  }

  function end(isOver: boolean): void {
    store.together(() => {
      keepUsage();
      // They finish together, so that each can be resumed while any can.
      const isWhole = !stop.aborted || arms.every(({ execution, requested }) => execution.attempted === requested);
      for (const { run } of arms)
        store.endRun(run.id, isOver && isWhole ? "finished" : "interrupted", calendar().toISOString());
    });
  }

  store.together(() => {
    for (const { run, parts, stored } of arms) {
      if (stored) store.resumeRun(run.id, calendar().toISOString());
      else parts.store.startRun(run);
    }
  });
  const cancel =
    course.limitMs === undefined ? undefined : clock.at(clock.nowMs() + course.limitMs, () => outOfTime.abort());
  try {
    await hold(arms.map(({ jobs, stored, execution }) => (stored ? execution.resume(jobs, stored) : jobs)));
    while (course.more && !stop.aborted) {
      const further = course.more(arms.map(resultOf));
      if (further.flat().length === 0) break;
      await hold(store.together(() => arms.map((arm, index) => request(arm, further[index] ?? []))));
    }
  } catch (error) {
    try {
      end(false);
    } catch {
      // A full disk refuses this too. The first fault is the one to tell, and the run can be resumed all the same.
    }
    throw error;
  } finally {
    cancel?.();
  }
  end(!signal.aborted);
  return arms.map(resultOf);
}

function resultOf({ run, parts }: Arm): RunResult {
  const result = parts.store.loadRun(run.id);
  if (!result) throw new RigError({ code: "store", message: `Run ${run.id} is missing from the store.` });
  return result;
}

/** The runs take turns to go first, so that none always meets a warmer cache or an emptier machine. */
function interleaved(batches: CallJob[][]): CallJob[] {
  const turns = Math.max(...batches.map(({ length }) => length));
  return Array.from({ length: turns }, (_, turn) =>
    batches.flatMap((_, offset) => batches[(turn + offset) % batches.length]?.[turn] ?? []),
  ).flat();
}

export function dialGapMs(concurrency: number): number {
  return Math.min(DIAL_GAP_MS, RAMP_MS / concurrency);
}

/** Calls dialled together would all need the recogniser at the same moments. */
function staggering(clock: Clock, concurrency: number): (job: CallJob) => Promise<void> {
  let nextDialMs = 0;
  return async ({ atOnce = concurrency }) => {
    const waitMs = Math.max(0, nextDialMs - clock.nowMs());
    nextDialMs = clock.nowMs() + waitMs + dialGapMs(atOnce);
    if (waitMs > 0) await sleep(clock, waitMs);
  };
}
