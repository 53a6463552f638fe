import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";

/** RFC 3261 §17.1.1.1. */
export const T1_MS = 500;
export const T2_MS = 4000;
/** How long a transaction waits for an answer, and how long it then absorbs copies. */
export const TRANSACTION_MS = 64 * T1_MS;

/** Timers that can all be stopped at once. */
export class Timers {
  readonly #clock: Clock;
  readonly #running = new Set<Cancel>();
  #stopped = false;

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  after(delayMs: number, action: () => void): Cancel {
    if (this.#stopped) return () => {};
    const cancelTimer = after(this.#clock, delayMs, () => {
      this.#running.delete(cancel);
      action();
    });
    const cancel = () => {
      if (this.#running.delete(cancel)) cancelTimer();
    };
    this.#running.add(cancel);
    return cancel;
  }

  /** Sends now, again after T1, and then at intervals that double up to `longestMs`. */
  repeat(send: () => void, longestMs: number): Cancel {
    let cancel: Cancel;
    const sendAndWait = (waitMs: number) => {
      cancel = this.after(waitMs, () => sendAndWait(Math.min(2 * waitMs, longestMs)));
      send();
    };
    sendAndWait(T1_MS);
    return () => cancel();
  }

  every(intervalMs: number, action: () => void): Cancel {
    const tick = () => {
      cancel = this.after(intervalMs, tick);
      action();
    };
    let cancel = this.after(intervalMs, tick);
    return () => cancel();
  }

  /** For good: timers that are set later never run. */
  stop(): void {
    this.#stopped = true;
    for (const cancel of this.#running) cancel();
  }
}
