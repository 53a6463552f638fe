/** How fast two machines' clocks can drift apart. */
const DRIFT = 100e-6;

/**
 * Where another machine's clock stands against this one. An answer is stamped after its question left and before it
 * arrives, which bounds the difference on both sides, however uneven the two paths are.
 */
export class PeerClock {
  #leastMs = Number.NEGATIVE_INFINITY;
  #mostMs = Number.POSITIVE_INFINITY;
  #notedMs = 0;

  note(askedMs: number, theirMs: number, answeredMs: number): void {
    const driftMs = DRIFT * (answeredMs - this.#notedMs);
    const own = [theirMs - answeredMs, theirMs - askedMs + DRIFT * (answeredMs - askedMs)] as const;
    const both = [Math.max(this.#leastMs - driftMs, own[0]), Math.min(this.#mostMs + driftMs, own[1])] as const;
    // Bounds that cross mean that a clock jumped, as when a machine is suspended.
    [this.#leastMs, this.#mostMs] = both[0] <= both[1] ? both : own;
    this.#notedMs = answeredMs;
  }

  /** Their time, less ours. */
  get aheadMs(): number {
    return (this.#leastMs + this.#mostMs) / 2;
  }

  get errorMs(): number {
    return (this.#mostMs - this.#leastMs) / 2;
  }
}
