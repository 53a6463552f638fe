import { sum } from "../model/collections.ts";
import type { CallsToSettle, MeasureChange, Tally } from "../model/comparison.ts";
import type { Decision } from "./decide.ts";
import { evidenceOfFall } from "./statistics/exact-test.ts";
import { differenceOf, scaled, type Table } from "./statistics/rates.ts";
import { allAfter } from "./subjects.ts";

/** More than this on one side is no advice. */
const MAX_CALLS = 5000;
/** The candidate alone is not asked for more than this many times the baseline's calls, or than `ALWAYS_FAIR`. */
const MAX_IMBALANCE = 5;
const ALWAYS_FAIR = 40;
/** About what the test of the whole needs in order to call a fall real. */
const Z_SURE = 2.2;
/** With fewer on a side, an interval is out more often than it claims. */
const LEAST_CALLS = 5;

/** The fewest further calls at the same rates that make `isSettled` true, on the candidate alone if that can be done. */
function callsUntil({ before, after }: Table, isSettled: (table: Table) => boolean): CallsToSettle | undefined {
  const grown = (tally: Tally, calls: number) => scaled(tally, Math.max(tally.of, calls));
  const alone = Math.max(ALWAYS_FAIR, MAX_IMBALANCE * before.of);
  for (const [both, most] of [
    [false, alone],
    [true, MAX_CALLS],
  ] as const) {
    for (
      let calls = Math.floor(both ? Math.min(before.of, after.of) : after.of) + 1;
      calls <= most;
      calls = Math.ceil(calls * 1.02)
    ) {
      const table = { before: both ? grown(before, calls) : before, after: grown(after, calls) };
      if (!isSettled(table)) continue;
      return {
        candidate: Math.ceil(table.after.of - after.of - 1e-9),
        baseline: Math.ceil(table.before.of - before.of - 1e-9),
      };
    }
  }
  return undefined;
}

/** Whether a fall beyond the margin is ruled out. */
export function isNoWorse(whole: Table, margin: number): boolean {
  return Math.min(whole.before.of, whole.after.of) >= LEAST_CALLS - 1e-9 && differenceOf(whole).low >= -margin;
}

/** Until such a fall is ruled out, or shown. */
export function callsToSettleWhole(whole: Table, margin: number): CallsToSettle | undefined {
  return callsUntil(whole, (table) => isNoWorse(table, margin) || differenceOf(table, Z_SURE).high < 0);
}

export function wholeCalls({ count, of }: Tally): Tally {
  return { count: Math.round(count), of: Math.round(of) };
}

/** Until the fall in one cell would be beyond doubt. */
export function callsToSettleCell({ strata: [stratum] }: Decision, threshold: number): CallsToSettle | undefined {
  return (
    stratum &&
    callsUntil(
      { before: stratum.allBefore, after: allAfter(stratum) },
      ({ before, after }) => evidenceOfFall([{ before: wholeCalls(before), after: wholeCalls(after) }]).p <= threshold,
    )
  );
}

/** An interval narrows with the square root of the calls, and the one that decides is about twice as wide as that shown. */
export function callsToSettleMeasure({ baseline, candidate, difference, margin }: MeasureChange): CallsToSettle {
  const times = difference
    ? ((2 * (difference.high - difference.estimate)) / (difference.estimate - margin / 2)) ** 2
    : 4;
  const wanted = (1 / baseline.calls + 1 / candidate.calls) / Math.max(1.5, times);
  const each = 1 / baseline.calls < wanted / 2 ? 1 / (wanted - 1 / baseline.calls) : 2 / wanted;
  const more = (calls: number) => Math.max(0, Math.min(MAX_CALLS, Math.ceil(each - calls)));
  return { candidate: more(candidate.calls), baseline: more(baseline.calls) };
}

/** Calls for the cells add up. A further round of every cell serves all the other needs at once. */
export function inAll(
  rounds: (CallsToSettle | undefined)[],
  cells: (CallsToSettle | undefined)[],
): CallsToSettle | undefined {
  const side = (name: keyof CallsToSettle) =>
    Math.max(0, ...rounds.map((need) => need?.[name] ?? 0)) + sum(cells, (need) => need?.[name] ?? 0);
  const need = { candidate: side("candidate"), baseline: side("baseline") };
  return need.candidate + need.baseline > 0 ? need : undefined;
}
