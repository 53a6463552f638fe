import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import type { Priority } from "../../../rig/ports/speech.ts";

const MINUTE_MS = 60_000;

export interface Limits {
  concurrency: number;
  requestsPerMinute?: number;
}

interface Waiter {
  priority: Priority;
  notBeforeMs: number;
  untilMs: number;
  settle(admitted: boolean): void;
}

/** Decides when each request to one service may start. Live work goes first. */
export class Throttle {
  readonly #limits: Limits;
  readonly #clock: Clock;
  readonly #waiting = new Set<Waiter>();
  readonly #startsMs: number[] = [];
  #running = 0;
  #pausedUntilMs = 0;
  #cancelWaking: Cancel | undefined;

  constructor(limits: Limits, clock: Clock) {
    this.#limits = limits;
    this.#clock = clock;
  }

  /** Resolves to false if the request cannot start by `untilMs`. One that may start must `leave`. */
  enter(priority: Priority, notBeforeMs: number, untilMs: number): Promise<boolean> {
    return new Promise((settle) => {
      this.#waiting.add({ priority, notBeforeMs, untilMs, settle });
      this.#admit();
    });
  }

  leave(): void {
    this.#running--;
    this.#admit();
  }

  /** Holds back every request, since a rate limit is the account's. */
  pauseUntil(atMs: number): void {
    this.#pausedUntilMs = Math.max(this.#pausedUntilMs, atMs);
  }

  turnAway(): void {
    for (const { settle } of this.#waiting) settle(false);
    this.#waiting.clear();
    this.#cancelWaking?.();
  }

  #admit(): void {
    const nowMs = this.#clock.nowMs();
    const { concurrency, requestsPerMinute } = this.#limits;
    const isLive = ({ priority }: Waiter) => Number(priority === "live");
    let wakeAtMs = Number.POSITIVE_INFINITY;
    for (const waiter of [...this.#waiting].sort((a, b) => isLive(b) - isLive(a))) {
      const windowOpensMs = requestsPerMinute ? (this.#startsMs.at(-requestsPerMinute) ?? -MINUTE_MS) + MINUTE_MS : 0;
      const dueMs = Math.max(waiter.notBeforeMs, this.#pausedUntilMs, windowOpensMs);
      // One place is kept for live work.
      const places = isLive(waiter) ? concurrency : Math.max(1, concurrency - 1);
      const admitted = dueMs <= nowMs && this.#running < places;
      if (!admitted && Math.max(dueMs, nowMs) < waiter.untilMs) {
        wakeAtMs = Math.min(wakeAtMs, dueMs > nowMs ? dueMs : waiter.untilMs);
        continue;
      }
      if (admitted) this.#start(nowMs);
      this.#waiting.delete(waiter);
      waiter.settle(admitted);
    }
    this.#cancelWaking?.();
    this.#cancelWaking = this.#waiting.size > 0 ? this.#clock.at(wakeAtMs, () => this.#admit()) : undefined;
  }

  #start(nowMs: number): void {
    this.#running++;
    if (this.#startsMs.push(nowMs) > (this.#limits.requestsPerMinute ?? 0)) this.#startsMs.shift();
  }
}
