import { availableParallelism } from "node:os";
import type { Leg } from "../../rig/ports/channel.ts";
import type { MediaCall, MediaThread } from "./media-thread.ts";

/**
 * A thread takes this long to fill, so that a rush of handshakes does not hold up the frames of the first calls.
 * A rounder figure would have the frames of many calls fall due together.
 */
const FILL_MS = 4700;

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

  /** Without `callsPerThread`, the call goes on the first thread at once. */
  open(call: MediaCall, callsPerThread?: number): Promise<Leg> {
    if (!callsPerThread) return this.#threads[0].open(call);
    return this.#roomiest(callsPerThread).open(call, FILL_MS / callsPerThread);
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
