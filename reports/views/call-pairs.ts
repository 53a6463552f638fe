// Which two calls to hear together, to learn what a comparison found.
import { cellId } from "../../rig/compare/cells.ts";
import type { Cell } from "../../rig/model/call.ts";
import { groupBy } from "../../rig/model/collections.ts";
import type { CellChange, Comparison, Tally } from "../../rig/model/comparison.ts";
import { callLabel } from "./call-facts.ts";
import type { CallRow } from "./call-rows.ts";

export interface CallPair {
  baseline: string;
  candidate: string;
}

export interface ChangedCell extends Pick<CellChange, "change" | "baseline" | "candidate" | "fresh" | "suspect"> {
  label: string;
  isLower: boolean;
  /** A call that failed, from the side that did worse, and one that passed, from the other. */
  pair?: CallPair;
}

export interface CallPairs {
  /** By the id of each call that a movement names. */
  pairs: Record<string, CallPair>;
  /** Those whose share of passes differs at all, the furthest fall first. */
  cells: ChangedCell[];
}

/** The rows are failures first. A baseline that is not in the store has none. */
export function callPairsOf(comparison: Comparison, baseline: CallRow[], candidate: CallRow[]): CallPairs {
  const renamed = new Map(comparison.channels.map(({ channel, baselineChannel }) => [baselineChannel, channel]));
  const asCandidate = (row: CallRow) => ({ ...row, channel: renamed.get(row.channel) ?? row.channel });
  const rows = { baseline: baseline.map(asCandidate), candidate };
  const byCell = { baseline: groupBy(rows.baseline, cellId), candidate: groupBy(candidate, cellId) };

  function pairIn(cell: Cell, worse: keyof CallPair, callId?: string): CallPair | undefined {
    const calls = (side: keyof CallPair) => byCell[side].get(cellId(cell))?.filter(({ attempts }) => attempts) ?? [];
    const bad = callId ?? calls(worse)[0]?.id;
    const others = calls(worse === "baseline" ? "candidate" : "baseline");
    const good = (others.find(({ status }) => status === "passed") ?? others[0])?.id;
    if (!bad || !good) return undefined;
    return worse === "baseline" ? { baseline: bad, candidate: good } : { baseline: good, candidate: bad };
  }

  const pairs = comparison.movements.flatMap(({ change, callId }) => {
    const worse = change === "regressed" ? "candidate" : "baseline";
    const row = rows[worse].find(({ id }) => id === callId);
    const pair = row && pairIn(row, worse, row.id);
    return pair ? [[row.id, pair] as const] : [];
  });
  const share = ({ count, of }: Tally) => count / of;
  const stepOf = (cell: CellChange) => share(cell.candidate) - share(cell.baseline) || 0;
  const cells = comparison.cells
    .filter((cell) => stepOf(cell) !== 0)
    .sort((a, b) => stepOf(a) - stepOf(b))
    .map((cell) => {
      const { change, baseline, candidate, fresh, suspect } = cell;
      const isLower = stepOf(cell) < 0;
      const pair = pairIn(cell, isLower ? "candidate" : "baseline");
      return { label: callLabel({ ...cell, repeat: 1 }), change, baseline, candidate, fresh, suspect, isLower, pair };
    });
  return { pairs: Object.fromEntries(pairs), cells };
}
