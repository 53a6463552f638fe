import { HealthWatch } from "../../rig/media/health-watch.ts";
import type { Health } from "../../rig/model/call.ts";
import type { Cancel, Clock } from "../../rig/ports/clock.ts";

/** Notes how late this thread's timers fire. One timer serves all who watch, and runs only while anyone does. */
export class ThreadWatch {
  readonly #clock: Clock;
  readonly #watchers = new Set<() => void>();
  readonly #tickMs: number;
  #dueMs = 0;
  #cancel: Cancel = () => {};

  constructor(clock: Clock, tickMs = 10) {
    this.#tickMs = tickMs;
    this.#clock = clock;
  }

  /** What it gives stops the watch, and says what was seen, in times from `originMs`. */
  watch(originMs: number): () => Health {
    const seen = new HealthWatch();
    const note = () => seen.tick(Math.max(0, Math.round(this.#dueMs - originMs)), this.#clock.nowMs() - originMs);
    if (this.#watchers.add(note).size === 1) this.#arm();
    return () => {
      note();
      this.#watchers.delete(note);
      if (this.#watchers.size === 0) this.#cancel();
      return seen.health;
    };
  }

  #arm(): void {
    this.#dueMs = this.#clock.nowMs() + this.#tickMs;
    this.#cancel = this.#clock.at(this.#dueMs, () => {
      for (const note of this.#watchers) note();
      this.#arm();
    });
  }
}
