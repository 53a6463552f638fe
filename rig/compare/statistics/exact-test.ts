import jStat from "jstat";
import { sum } from "../../model/collections.ts";
import { hasBothSides, type Table } from "./rates.ts";

/** Past this variance the normal curve is as good, and the exact sum slow. */
const MAX_EXACT_VARIANCE = 50;

const logFactorials: number[] = [];
const logFactorial = (n: number) => (logFactorials[n] ??= jStat.factorialln(n));
const logChoose = (n: number, k: number) => logFactorial(n) - logFactorial(k) - logFactorial(n - k);

export interface Evidence {
  /** The chance of the candidate doing this badly if the two sides are the same. */
  p: number;
  /** The least that `p` could have been with these totals. */
  leastP: number;
}

/** A cell in which every call passed, or none did, says nothing about a difference. */
export function isInformative(table: Table): boolean {
  const passes = table.before.count + table.after.count;
  return hasBothSides(table) && passes > 0 && passes < table.before.of + table.after.of;
}

export function reversed({ before, after }: Table): Table {
  return { before: after, after: before };
}

/** Fisher's exact test, one-sided and summed over cells, with the mid-p correction that thin cells need. */
export function evidenceOfFall(tables: readonly Table[]): Evidence {
  const cells = tables.filter(isInformative).map(({ before, after }) => {
    const [calls, passes] = [before.of + after.of, before.count + after.count];
    const mean = (after.of * passes) / calls;
    const variance = (mean * (calls - passes) * before.of) / (calls * (calls - 1));
    const [least, most] = [Math.max(0, passes - before.of), Math.min(passes, after.of)];
    return { calls, passes, drawn: after.of, seen: after.count, mean, variance, least, most };
  });
  if (cells.length === 0) return { p: 1, leastP: 1 };
  const variance = sum(cells, (cell) => cell.variance);
  if (variance > MAX_EXACT_VARIANCE) {
    const surplus = sum(cells, ({ seen, mean }) => seen - mean);
    return { p: jStat.normal.cdf(surplus, 0, Math.sqrt(variance)), leastP: 0 };
  }
  // The chances of each number of passes above the fewest possible, as far as the number seen.
  const chances = new Float64Array(sum(cells, ({ seen, least }) => seen - least) + 1);
  chances[0] = 1;
  for (const { calls, passes, drawn, least, most } of cells) {
    const own = Array.from({ length: Math.min(most - least + 1, chances.length) }, (_, extra) =>
      Math.exp(
        logChoose(passes, least + extra) + logChoose(calls - passes, drawn - least - extra) - logChoose(calls, drawn),
      ),
    );
    for (let total = chances.length - 1; total >= 0; total--) {
      let chance = 0;
      for (let extra = Math.min(total, own.length - 1); extra >= 0; extra--) {
        chance += (own[extra] ?? 0) * (chances[total - extra] ?? 0);
      }
      chances[total] = chance;
    }
  }
  return { p: chances.reduce((all, each) => all + each) - (chances.at(-1) ?? 0) / 2, leastP: (chances[0] ?? 0) / 2 };
}
