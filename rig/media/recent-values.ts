import { quantileOfSorted } from "../model/statistics.ts";

/** The latest values, kept in order of size too, because their quantile is wanted for every packet. */
export class RecentValues {
  readonly #count: number;
  readonly #latest: number[] = [];
  readonly #sorted: number[] = [];

  constructor(count: number) {
    this.#count = count;
  }

  push(value: number): void {
    const sorted = this.#sorted;
    const oldest = this.#latest.push(value) > this.#count ? this.#latest.shift() : undefined;
    let at = oldest === undefined ? sorted.push(value) - 1 : sorted.indexOf(oldest);
    for (; at > 0 && (sorted[at - 1] ?? 0) > value; at--) sorted[at] = sorted[at - 1] ?? 0;
    for (; at + 1 < sorted.length && (sorted[at + 1] ?? 0) < value; at++) sorted[at] = sorted[at + 1] ?? 0;
    sorted[at] = value;
  }

  quantile(fraction: number): number | undefined {
    return quantileOfSorted(this.#sorted, fraction);
  }
}
