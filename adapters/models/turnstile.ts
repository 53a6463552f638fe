import { after, type Clock } from "../../rig/ports/clock.ts";
import { interrupted } from "../wire/http/failures.ts";

/** Lets a few requests at once through to one server, and none while it has asked for a pause. */
export class Turnstile {
  readonly #clock: Clock;
  readonly #waiting: { urgent: boolean; enter(): void }[] = [];
  #free: number;
  #openAtMs = Number.NEGATIVE_INFINITY;
  #cancelWake = () => {};

  constructor(places: number, clock: Clock) {
    this.#free = places;
    this.#clock = clock;
  }

  /** Gives the way to leave. An `urgent` request has an agent waiting on the line, and goes first. */
  enter(urgent: boolean, signal: AbortSignal): Promise<() => void> {
    return new Promise((resolve, reject) => {
      if (signal.aborted) return reject(interrupted());
      const giveUp = () => {
        this.#waiting.splice(this.#waiting.indexOf(waiter), 1);
        this.#admit();
        reject(interrupted());
      };
      const leave = () => {
        this.#free++;
        this.#admit();
      };
      const enter = () => {
        signal.removeEventListener("abort", giveUp);
        resolve(leave);
      };
      const waiter = { urgent, enter };
      signal.addEventListener("abort", giveUp, { once: true });
      this.#waiting.push(waiter);
      this.#waiting.sort((a, b) => Number(b.urgent) - Number(a.urgent));
      this.#admit();
    });
  }

  pause(forMs: number): void {
    this.#openAtMs = Math.max(this.#openAtMs, this.#clock.nowMs() + forMs);
  }

  #admit(): void {
    this.#cancelWake();
    const waitMs = this.#openAtMs - this.#clock.nowMs();
    if (waitMs > 0) {
      if (this.#waiting.length > 0) this.#cancelWake = after(this.#clock, waitMs, () => this.#admit());
      return;
    }
    for (const waiter of this.#waiting.splice(0, this.#free)) {
      this.#free--;
      waiter.enter();
    }
  }
}
