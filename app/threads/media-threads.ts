import { availableParallelism } from "node:os";
import type { Leg } from "../../rig/ports/channel.ts";
import type { MediaThread } from "./media-thread.ts";

type Carrier = Pick<MediaThread, "start" | "open" | "close" | "callCount">;

/** One protocol's media threads. There is one, until its calls would make each other late. */
export class MediaThreads {
  readonly #newThread: () => Carrier;
  readonly #maxThreads: number;
  readonly #threads: [Carrier, ...Carrier[]];

  constructor(newThread: () => Carrier, maxThreads = availableParallelism()) {
    this.#newThread = newThread;
    this.#maxThreads = maxThreads;
    this.#threads = [newThread()];
  }

  async start(): Promise<void> {
    await this.#threads[0].start();
  }

  /** Without `callsPerThread`, the call goes on the first thread. */
  open(callsPerThread: number | undefined, ...call: Parameters<Carrier["open"]>): Promise<Leg> {
    return (callsPerThread ? this.#roomiest(callsPerThread) : this.#threads[0]).open(...call);
  }

  async close(): Promise<void> {
    await Promise.all(this.#threads.map((thread) => thread.close()));
  }

  #roomiest(callsPerThread: number): Carrier {
    const roomiest = this.#threads.reduce((best, thread) => (thread.callCount < best.callCount ? thread : best));
    if (roomiest.callCount < callsPerThread || this.#threads.length >= this.#maxThreads) return roomiest;
    const added = this.#newThread();
    this.#threads.push(added);
    return added;
  }
}
