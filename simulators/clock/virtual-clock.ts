import { setImmediate as yieldToIo } from "node:timers/promises";
import type { Cancel, Clock } from "../../rig/ports/clock.ts";

interface Timer {
  atMs: number;
  action: () => void;
}

/** Time that moves only when it is told to, and then as fast as the work allows. */
export class VirtualClock implements Clock {
  #nowMs = 0;
  /** Latest first, so that the next one is popped. */
  #timers: Timer[] = [];
  #held = new Set<Promise<unknown>>();

  nowMs(): number {
    return this.#nowMs;
  }

  at(atMs: number, action: () => void): Cancel {
    const timer = { atMs: Math.max(atMs, this.#nowMs), action };
    this.#timers.splice(this.#timers.findLastIndex((other) => other.atMs > timer.atMs) + 1, 0, timer);
    return () => {
      const index = this.#timers.lastIndexOf(timer);
      if (index >= 0) this.#timers.splice(index, 1);
    };
  }

  /** Time stands still until this real work, such as recognition, is done. */
  hold<T>(work: Promise<T>): Promise<T> {
    const release = () => this.#held.delete(settled);
    const settled: Promise<unknown> = work.then(release, release);
    this.#held.add(settled);
    return work;
  }

  async advance(byMs: number): Promise<void> {
    const untilMs = this.#nowMs + byMs;
    while (await this.#fireNext(untilMs));
    this.#nowMs = untilMs;
  }

  /** Moves time on until `work` settles. */
  async run<T>(work: Promise<T>): Promise<T> {
    let done = false;
    const finish = () => {
      done = true;
    };
    work.then(finish, finish);
    while (!done) {
      await this.#settle();
      if (!done && !this.#fire(Number.POSITIVE_INFINITY)) throw new Error("The work waits, and no timer is set.");
    }
    return work;
  }

  async #fireNext(untilMs: number): Promise<boolean> {
    await this.#settle();
    return this.#fire(untilMs);
  }

  async #settle(): Promise<void> {
    await yieldToIo();
    while (this.#held.size > 0) {
      await Promise.all(this.#held);
      await yieldToIo();
    }
  }

  #fire(untilMs: number): boolean {
    const timer = this.#timers.at(-1);
    if (!timer || timer.atMs > untilMs) return false;
    this.#timers.pop();
    this.#nowMs = timer.atMs;
    timer.action();
    return true;
  }
}
