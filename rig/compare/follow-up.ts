// Which calls to make after the screen. Each answer follows from the stored calls alone, so a resumed run goes on the same way.
import type { Cell } from "../model/call.ts";
import { groupBy, sum } from "../model/collections.ts";
import type { RequestedCall, RunResult } from "../model/run.ts";
import { cellId, isPlanned } from "./cells.ts";
import type { Analysis } from "./compare.ts";
import { type Decision, isFailing, NEAR_MISS } from "./decide.ts";
import type { Pair } from "./pairs.ts";
import { repeatsToNameRungs } from "./rung-repeats.ts";
import { wholeCalls } from "./settle.ts";
import { evidenceOfFall } from "./statistics/exact-test.ts";
import { intervalOf, scaled, shareOf } from "./statistics/rates.ts";
import { allAfter, type Stratum } from "./subjects.ts";

/** A suspect's fresh repeats are looked at when they reach each of these. Every look is a chance of a false alarm. */
const LOOKS = [4, 10, 20, 40, 60];
const MOST_FRESH = 60;

export interface Repeats {
  cell: Cell;
  calls: number;
  purpose: NonNullable<RequestedCall["purpose"]>;
  /** The same cell by the baseline's names, where a live baseline is to make as many. */
  baseline?: Cell;
}

export interface Means {
  /** The calls that may still be made, on all sides. */
  calls: number;
  /** Whether the baseline's agent can be called too. */
  isLive: boolean;
}

/** The next round. It is empty when the comparison is decided, or no call that can be afforded would help. */
export function followUp(analysis: Analysis, candidate: RunResult, means: Means): Repeats[] {
  const { verdict, movements, doubts } = analysis.comparison;
  const confirming = repeatsOfSuspects(analysis, means);
  if (confirming.length > 0) return confirming;
  if (verdict === "regressed") {
    const cells = new Set(movements.flatMap(({ change, cells }) => (change === "regressed" ? cells.map(cellId) : [])));
    return repeatsToNameRungs(candidate, means.calls, (cell) => cells.has(cellId(cell)));
  }
  const isOnlyShort = doubts.every(({ of }) => of === "too-few-calls" || of === "suspects");
  return verdict === "uncertain" && isOnlyShort ? furtherRound(analysis, means) : [];
}

const freshIn = ({ candidate }: Pair) => candidate.filter((call) => !isPlanned(call)).length;
const onBaseline = ({ cell, baselineChannel }: Pair) => ({ ...cell, channel: baselineChannel });

function repeatsOfSuspects({ decisions, comparison, open }: Analysis, { calls, isLive }: Means): Repeats[] {
  const failing = decisions.flatMap((decision) => {
    const [stratum] = decision.strata;
    return decision.subject.tier === "cell" && stratum && isFailing(stratum) ? [{ decision, stratum }] : [];
  });
  // Once something has regressed, only what looks like a second break is worth more calls.
  const suspects = failing
    .filter(({ stratum }) => comparison.verdict !== "regressed" || open.suspects.has(stratum.pair))
    .filter(({ decision, stratum }) => isWorthRepeating(decision, stratum, comparison.margins.share, isLive))
    .map(({ stratum }) => ({ stratum, p: evidenceOfFall([{ before: stratum.allBefore, after: allAfter(stratum) }]).p }))
    .sort((a, b) => a.p - b.p)
    .map(({ stratum }) => stratum.pair);
  // Suspects can be tested together only once the other failing cells have been repeated too.
  const isShared = decisions.filter(({ suspect }) => suspect).length > 1 && suspects.some((pair) => freshIn(pair) > 0);
  const others = isShared ? failing.map(({ stratum }) => stratum.pair).filter((pair) => freshIn(pair) === 0) : [];
  const sides = isLive ? 2 : 1;
  const round: Repeats[] = [];
  let spent = 0;
  for (const pair of new Set([...suspects, ...others])) {
    const made = freshIn(pair);
    const wanted = Math.min((LOOKS.find((look) => look > made) ?? made) - made, Math.floor((calls - spent) / sides));
    // Half is kept back for going deeper on the worst.
    if (wanted < 1 || (spent > 0 && spent + wanted * sides > calls / 2)) break;
    round.push({ cell: pair.cell, calls: wanted, purpose: "confirm", ...(isLive && { baseline: onBaseline(pair) }) });
    spent += wanted * sides;
  }
  return round;
}

function isWorthRepeating(
  { rate, suspect, freshThreshold }: Decision,
  stratum: Stratum,
  margin: number,
  isLive: boolean,
): boolean {
  const { allBefore, pair, fresh } = stratum;
  const [made, now] = [freshIn(pair), allAfter(stratum)];
  const fall = shareOf(allBefore) - shareOf(now);
  if (made === 0) return fall > 0 && rate.change !== "unchanged";
  if (fall <= margin || made >= MOST_FRESH || fresh.length === 0) return false;
  // A glaring fall is given one more look even against a thin baseline, since a few passes would clear it.
  if (suspect && made < (LOOKS[1] ?? 0)) return true;
  const atWorst = { count: Math.round(intervalOf(now, 1).low * MOST_FRESH), of: MOST_FRESH };
  const before = isLive ? wholeCalls(scaled(allBefore, allBefore.of + MOST_FRESH - made)) : allBefore;
  return evidenceOfFall([{ before, after: atWorst }]).p <= freshThreshold * NEAR_MISS;
}

/** Every cell again, as often as the overall figures need, once. */
function furtherRound({ decisions, open }: Analysis, { calls, isLive }: Means): Repeats[] {
  const pairs = decisions[0]?.strata.map(({ pair }) => pair) ?? [];
  const need = open.round;
  const isDone = pairs.some(({ candidate }) => candidate.some(({ purpose }) => purpose === "settle"));
  if (!need || isDone || (need.baseline > 0 && !isLive)) return [];
  const each = Math.ceil(Math.max(need.candidate, need.baseline) / pairs.length);
  const round = pairs.map(
    (pair): Repeats => ({
      cell: pair.cell,
      calls: each,
      purpose: "settle",
      ...(isLive && { baseline: onBaseline(pair) }),
    }),
  );
  return costOf(round) <= calls ? round : [];
}

function costOf(round: Repeats[]): number {
  return sum(round, ({ calls, baseline }) => (baseline ? 2 * calls : calls));
}

/** The calls of a round, numbered on from those that the run has. */
export function keysFor(round: { cell: Cell; calls: number; purpose: Repeats["purpose"] }[], run: RunResult) {
  const made = groupBy(run.calls, ({ key }) => cellId(key));
  return round
    .flatMap(({ cell, calls, purpose }) => {
      const last = (made.get(cellId(cell)) ?? []).reduce((most, { key }) => Math.max(most, key.repeat), 0);
      return Array.from({ length: calls }, (_, turn) => ({ turn, key: { ...cell, repeat: last + turn + 1 }, purpose }));
    })
    .sort((a, b) => a.turn - b.turn)
    .map(({ key, purpose }) => ({ key, purpose }));
}
