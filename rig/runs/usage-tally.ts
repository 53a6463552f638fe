import type { Amounts, Usage } from "../model/usage.ts";

/** Adds up what a run asks of each service. */
export class UsageTally {
  readonly #totals = new Map<string, Usage>();

  add({ job, service, ...amounts }: Usage): void {
    const total = this.#totals.get(`${job} ${service}`) ?? { job, service };
    this.#totals.set(`${job} ${service}`, total);
    for (const [unit, amount] of Object.entries(amounts) as [keyof Amounts, number | undefined][]) {
      if (amount) total[unit] = (total[unit] ?? 0) + amount;
    }
  }

  get totals(): Usage[] {
    return [...this.#totals].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, total]) => ({ ...total }));
  }
}
