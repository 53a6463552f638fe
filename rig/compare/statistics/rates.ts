import { sum } from "../../model/collections.ts";
import type { Difference, Tally } from "../../model/comparison.ts";

/** Each end of an interval holds with 95% confidence, as a test of equivalence needs. */
export const Z_90 = 1.6449;

/** One cell's passes on both sides. */
export interface Table {
  before: Tally;
  after: Tally;
}

export const shareOf = ({ count, of }: Tally) => count / of;
export const hasBothSides = ({ before, after }: Table) => before.of > 0 && after.of > 0;

export function tallyOf(outcomes: readonly boolean[]): Tally {
  return { count: outcomes.filter(Boolean).length, of: outcomes.length };
}

export function addUp(tallies: readonly Tally[]): Tally {
  return { count: sum(tallies, ({ count }) => count), of: sum(tallies, ({ of }) => of) };
}

/** Wilson's score interval. */
export function intervalOf({ count, of }: Tally, z = Z_90): { low: number; high: number } {
  const centre = (count + (z * z) / 2) / (of + z * z);
  const reach = (z * Math.sqrt(Math.max(0, (count * (of - count)) / of) + (z * z) / 4)) / (of + z * z);
  return { low: Math.max(0, centre - reach), high: Math.min(1, centre + reach) };
}

/**
 * Several cells as one, with Mantel and Haenszel's weights on both sides, so that a cell which one run repeated more
 * often cannot pass for a change. The counts are effective ones, and need not be whole.
 */
export function pooled(tables: readonly Table[]): Table | undefined {
  const both = tables.filter(hasBothSides);
  const weightOf = ({ before, after }: Table) => (before.of * after.of) / (before.of + after.of);
  const total = sum(both, weightOf);
  const side = (name: keyof Table): Tally => {
    const of = total ** 2 / sum(both, (table) => weightOf(table) ** 2 / table[name].of);
    return { count: (of * sum(both, (table) => weightOf(table) * shareOf(table[name]))) / total, of };
  };
  return both.length > 0 ? { before: side("before"), after: side("after") } : undefined;
}

/** Newcombe's hybrid score interval. */
export function differenceOf({ before, after }: Table, z = Z_90): Difference {
  const [was, is] = [shareOf(before), shareOf(after)];
  const [then, now] = [intervalOf(before, z), intervalOf(after, z)];
  return {
    estimate: is - was,
    low: is - was - Math.hypot(is - now.low, then.high - was),
    high: is - was + Math.hypot(now.high - is, was - then.low),
  };
}

/** The same rate over another number of calls. */
export function scaled(tally: Tally, of: number): Tally {
  return { count: shareOf(tally) * of, of };
}
