import jStat from "jstat";
import { sum } from "../model/collections.ts";
import type { Tally } from "../model/comparison.ts";

/** Each end of the interval holds with 95% confidence. */
const TAIL = 0.05;

/** The chance that `k` calls of one cell all pass, as a mean over the cells. */
export interface PassK {
  k: number;
  /** Those with at least `k` decided calls. */
  cells: number;
  estimate: number;
  low: number;
  high: number;
}

/** Undefined if no cell has `k` calls. */
export function passK(tallies: readonly Tally[], k: number): PassK | undefined {
  const cells = tallies.filter(({ of }) => of >= k);
  const [only, another] = cells;
  if (!only) return undefined;
  const estimate = sum(cells, (cell) => allPassing(cell, k)) / cells.length;
  if (!another) {
    const { low, high } = exactInterval(only);
    return { k, cells: 1, estimate, low: Math.min(estimate, low ** k), high: Math.max(estimate, high ** k) };
  }
  // The estimate varies no more than the share of disjoint sets of k calls that all pass (Hoeffding 1963, section 5).
  const sets = cells.length * cells.reduce((least, { of }) => Math.min(least, Math.floor(of / k)), only.of);
  return { k, cells: cells.length, estimate, ...exactInterval({ count: estimate * sets, of: sets }) };
}

/** C(count, k) / C(of, k), which is unbiased. The pass rate to the power of k is not. */
function allPassing({ count, of }: Tally, k: number): number {
  let share = 1;
  for (let drawn = 0; drawn < k && share > 0; drawn++) share *= (count - drawn) / (of - drawn);
  return share;
}

/** Clopper and Pearson's. */
export function exactInterval({ count, of }: Tally): { low: number; high: number } {
  return {
    // Below one pass the lower end is all but zero, and the inverse is unsteady.
    low: count >= 1 ? jStat.beta.inv(TAIL, count, of - count + 1) : 0,
    high: of - count >= 1 ? jStat.beta.inv(1 - TAIL, count + 1, of - count) : 1,
  };
}
