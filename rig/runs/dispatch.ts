import type { CallJob } from "../model/call.ts";
import type { Clock } from "../ports/clock.ts";
import type { WorldHost } from "../ports/world.ts";

/** Enough to keep every recogniser busy. Each has its whole record in memory. */
const HEARD_AT_ONCE = 4;

/** Gives up a call's place, and resolves once no call is live or about to be. */
export type StepAside = () => Promise<void>;

export interface DispatchOptions {
  concurrency: number;
  worlds: Pick<WorldHost, "admits" | "onChange"> | undefined;
  clock: Clock;
  /** No call starts once it has aborted. */
  signal: AbortSignal;
  /** The earliest that a call may start. It changes only when a call starts or ends. */
  readyAtMs(job: CallJob): number;
  /** Opens the call's world before it first waits. Resolves to whether the call needs another attempt. */
  attempt(job: CallJob, stepAside: StepAside): Promise<boolean>;
}

/**
 * Starts calls in order, as places come free and the world can tell them apart.
 * After an abort or a failure it starts no more, and waits for those under way.
 */
export async function dispatch(
  jobs: CallJob[],
  { concurrency, worlds, clock, signal, readyAtMs, attempt }: DispatchOptions,
): Promise<void> {
  // One queue for each channel, last first, so that a channel that must wait holds up no other.
  const queues = new Map<string, { job: CallJob; order: number }[]>();
  const enqueue = (job: CallJob, order: number) => {
    const queue = queues.get(job.key.channel) ?? [];
    queues.set(job.key.channel, queue);
    queue.push({ job, order });
  };
  for (const [order, job] of [...jobs.entries()].reverse()) enqueue(job, order);

  const admitted = () =>
    [...queues.values()]
      .flatMap((queue) => queue.slice(-1))
      .filter(({ job }) => !job.world || (worlds?.admits(job) ?? true))
      .sort((a, b) => a.order - b.order);

  const failures: unknown[] = [];
  const aside: (() => void)[] = [];
  let [running, hearing] = [0, 0];
  let wake = () => {};

  function start({ job, order }: { job: CallJob; order: number }): void {
    let hasPlace = true;
    const stepAside = () =>
      new Promise<void>((resolve) => {
        hasPlace = false;
        running--;
        aside.push(resolve);
        wake();
      });
    running++;
    attempt(job, stepAside)
      .then(
        (again) => again && enqueue(job, order),
        (error) => failures.push(error),
      )
      .finally(() => {
        if (hasPlace) running--;
        else hearing--;
        wake();
      });
  }

  worlds?.onChange(() => wake());
  const onAbort = () => wake();
  signal.addEventListener("abort", onAbort);
  for (;;) {
    const waiting = running < concurrency && !signal.aborted && failures.length === 0 ? admitted() : [];
    const next = waiting.find(({ job }) => readyAtMs(job) <= clock.nowMs());
    const dueMs = Math.min(...waiting.map(({ job }) => readyAtMs(job)));
    const isQuiet = running === 0 && !Number.isFinite(dueMs);
    if (next) {
      queues.get(next.job.key.channel)?.pop();
      start(next);
    } else if (isQuiet && aside.length > 0 && hearing < HEARD_AT_ONCE) {
      hearing++;
      aside.shift()?.();
    } else if (isQuiet && hearing === 0) break;
    else {
      const cancel = Number.isFinite(dueMs) ? clock.at(dueMs, () => wake()) : undefined;
      await new Promise<void>((resolve) => (wake = resolve));
      cancel?.();
    }
  }
  signal.removeEventListener("abort", onAbort);
  if (failures.length > 0) throw failures[0];
}
