import { availableParallelism } from "node:os";
import type { MediaThread } from "./media-thread.ts";

/** One protocol's media threads. All start before the first call, since starting one would make live calls late. */
export class MediaThreads<Thread extends Pick<MediaThread, "start" | "close" | "callCount"> = MediaThread> {
  readonly #newThread: () => Thread;
  readonly #threads: Thread[] = [];

  constructor(newThread: () => Thread) {
    this.#newThread = newThread;
  }

  /** Starts this many, at most one for each core, and gives a way to pick the one with the fewest calls. */
  async take(wanted: number, cores = availableParallelism()): Promise<() => Thread> {
    const count = Math.min(Math.ceil(wanted), cores);
    while (this.#threads.length < count) this.#threads.push(this.#newThread());
    const taken = this.#threads.slice(0, count);
    await Promise.all(taken.map((thread) => thread.start()));
    return () => taken.reduce((best, thread) => (thread.callCount < best.callCount ? thread : best));
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }
}
