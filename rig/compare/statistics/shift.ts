import jStat from "jstat";
import { sum } from "../../model/collections.ts";

/** One cell's values on both sides. Neither is empty. */
export interface Samples {
  before: number[];
  after: number[];
}

export interface Shift {
  /** The mean before, with the cells weighted as in the estimate. */
  level: number;
  estimate: number;
  /** How far it may be out, one way, at this confidence. Undefined when the values cannot show how much they vary. */
  reach(confidence: number): number | undefined;
}

const meanOf = (values: number[]) => sum(values, (value) => value) / values.length;
const scatterOf = (values: number[], mean: number) => sum(values, (value) => (value - mean) ** 2);

/** The least-squares shift between the sides, when each cell has its own level. With one call a side it is the paired t. */
export function shiftOf(cells: readonly Samples[]): Shift {
  const gaps = cells.map(({ before, after }) => ({
    level: meanOf(before),
    gap: meanOf(after) - meanOf(before),
    weight: (before.length * after.length) / (before.length + after.length),
    scatter: scatterOf(before, meanOf(before)) + scatterOf(after, meanOf(after)),
  }));
  const weight = sum(gaps, (each) => each.weight);
  const estimate = sum(gaps, (each) => each.weight * each.gap) / weight;
  const freedom = sum(cells, ({ before, after }) => before.length + after.length - 1) - 1;
  const residue = sum(gaps, (each) => each.scatter + each.weight * (each.gap - estimate) ** 2);
  return {
    level: sum(gaps, (each) => each.weight * each.level) / weight,
    estimate,
    reach: (confidence) =>
      freedom < 2 ? undefined : jStat.studentt.inv(confidence, freedom) * Math.sqrt(residue / freedom / weight),
  };
}

/** Without the value on `side` that stands highest above the other side of its cell. */
export function withoutHighest(cells: readonly Samples[], side: keyof Samples): Samples[] {
  const other = side === "after" ? "before" : "after";
  const sorted = cells.map((cell) => ({ ...cell, [side]: cell[side].toSorted((a, b) => b - a) }));
  const leadOf = (cell: Samples) => (cell[side][0] ?? 0) - meanOf(cell[other]);
  const highest = sorted.reduce((a, b) => (leadOf(b) > leadOf(a) ? b : a));
  highest[side].shift();
  return sorted.filter((cell) => cell[side].length > 0);
}
