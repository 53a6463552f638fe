import type { RigError } from "../../../rig/model/errors.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { interrupted } from "../../wire/http/failures.ts";

/** The time that connecting has, over all its steps. Whichever step it runs out in gives the failure. */
export class Deadline {
  readonly clock: Clock;
  readonly #endMs: number;
  readonly #signal: AbortSignal | undefined;

  constructor(clock: Clock, limitMs: number, signal?: AbortSignal) {
    this.clock = clock;
    this.#endMs = clock.nowMs() + limitMs;
    this.#signal = signal;
  }

  get leftMs(): number {
    return this.#signal?.aborted ? 0 : Math.max(0, this.#endMs - this.clock.nowMs());
  }

  /** `work` may `fail` the step from outside its promise. Its `signal` aborts when the step is over, however it ends. */
  async step<T>(
    work: (fail: (error: RigError) => void, signal: AbortSignal) => Promise<T>,
    late: (waitedMs: number) => RigError,
    limitMs = this.leftMs,
  ): Promise<T> {
    if (this.#signal?.aborted) throw interrupted();
    const over = new AbortController();
    const waitMs = Math.min(limitMs, this.leftMs);
    try {
      return await new Promise<T>((resolve, reject) => {
        this.#signal?.addEventListener("abort", () => reject(interrupted()), { signal: over.signal });
        const stopWaiting = after(this.clock, waitMs, () => reject(late(Math.round(waitMs / 1000) * 1000)));
        over.signal.addEventListener("abort", stopWaiting);
        work(reject, over.signal).then(resolve, reject);
      });
    } finally {
      over.abort();
    }
  }
}
