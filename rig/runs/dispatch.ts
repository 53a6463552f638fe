import type { CallJob } from "../model/call.ts";
import type { WorldHost } from "../ports/world.ts";

export interface DispatchOptions {
  concurrency: number;
  worlds: Pick<WorldHost, "admits" | "onChange"> | undefined;
  signal: AbortSignal;
  /** Opens the call's world before it first waits. Resolves to whether the call needs another attempt. */
  attempt(job: CallJob): Promise<boolean>;
}

/**
 * Starts calls in order, as places come free and the world can tell them apart.
 * After an abort or a failure it starts no more, and waits for those under way.
 */
export async function dispatch(
  jobs: CallJob[],
  { concurrency, worlds, signal, attempt }: DispatchOptions,
): Promise<void> {
  // One queue for each channel, last first, so that a channel that must wait holds up no other.
  const queues = new Map<string, { job: CallJob; order: number }[]>();
  const enqueue = (job: CallJob, order: number) => {
    const queue = queues.get(job.key.channel) ?? [];
    queues.set(job.key.channel, queue);
    queue.push({ job, order });
  };
  for (const [order, job] of [...jobs.entries()].reverse()) enqueue(job, order);

  const takeNext = () =>
    [...queues.values()]
      .filter((queue) => queue.slice(-1).some(({ job }) => !job.world || (worlds?.admits(job) ?? true)))
      .sort((a, b) => (a.at(-1)?.order ?? 0) - (b.at(-1)?.order ?? 0))[0]
      ?.pop();

  const failures: unknown[] = [];
  let running = 0;
  let wake = () => {};
  worlds?.onChange(() => wake());
  for (;;) {
    const next = running < concurrency && !signal.aborted && failures.length === 0 ? takeNext() : undefined;
    if (next) {
      running++;
      attempt(next.job)
        .then(
          (again) => again && enqueue(next.job, next.order),
          (error) => failures.push(error),
        )
        .finally(() => {
          running--;
          wake();
        });
    } else if (running === 0) break;
    else await new Promise<void>((resolve) => (wake = resolve));
  }
  if (failures.length > 0) throw failures[0];
}
