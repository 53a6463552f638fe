import type { Random } from "../../rig/model/random.ts";
import type { Cancel, Clock } from "../../rig/ports/clock.ts";
import type { Wire } from "../../rig/ports/wire.ts";

type Send = () => void;

/**
 * Holds packets on their way to the wire. They keep their order, unless one is picked to be overtaken. A stream puts
 * that one back in its place, as TCP does, so it and the next arrive together.
 */
export class Network {
  readonly #clock: Clock;
  readonly #random: Random;
  readonly #carrier: Wire["carrier"];
  readonly #queue: { dueMs: number; send: Send }[] = [];
  #overtaken: Send | undefined;
  #cancel: Cancel | undefined;

  constructor(clock: Clock, random: Random, carrier: Wire["carrier"]) {
    this.#carrier = carrier;
    this.#clock = clock;
    this.#random = random;
  }

  /** Call it for every frame, without `send` if the frame has no packet, so that a held one is not held for ever. */
  carry(send: Send | undefined, jitterMs: number, reorderShare: number): void {
    const waitMs = this.#random() * jitterMs;
    // The one that overtakes cannot be picked, so the others are picked more often.
    const picked = this.#random() < reorderShare / (1 - reorderShare);
    const held = this.#overtaken;
    this.#overtaken = picked && !held ? send : undefined;
    const next = this.#overtaken ? undefined : send;
    if (waitMs === 0 && !held && this.#queue.length === 0) {
      next?.();
      return;
    }
    const dueMs = this.#clock.nowMs() + waitMs;
    for (const leaving of this.#carrier === "packets" ? [next, held] : [held, next]) {
      if (leaving) this.#queue.push({ dueMs, send: leaving });
    }
    this.#release();
  }

  close(): void {
    this.#cancel?.();
    this.#queue.length = 0;
  }

  #release(): void {
    this.#cancel?.();
    while (this.#queue[0] && this.#queue[0].dueMs <= this.#clock.nowMs()) this.#queue.shift()?.send();
    const [next] = this.#queue;
    this.#cancel = next && this.#clock.at(next.dueMs, () => this.#release());
  }
}
