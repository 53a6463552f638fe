// How many calls each stage needs.
import { alphaOfRise, type Decision } from "../../compare/decide.ts";
import { evidenceOfFall, reversed } from "../../compare/statistics/exact-test.ts";
import { hasBothSides, shareOf } from "../../compare/statistics/rates.ts";
import type { Stratum } from "../../compare/subjects.ts";
import { distinct, sum } from "../../model/collections.ts";
import type { Tally } from "../../model/comparison.ts";
import type { ImprovementBudget } from "../../model/improvement.ts";
import { STYLES } from "../../model/pack.ts";
import { MAX_CALLS } from "../../runs/plan.ts";

const MAX_CONFIRMING_REPEATS = 40;
/** A comparison shares its risk among its whole, its groups and its cells. */
const TIERS = 3;

export interface Sizes {
  /** The cells of each scenario that the proposer may see. */
  cells: Map<string, number>;
  /** The cells of a full check. */
  fullCells: number;
  /** Of a survey and a recheck. */
  repeat: number;
}

export interface LoopPlan extends Sizes {
  budget: ImprovementBudget;
  seed: number;
}

export function cellsIn({ cells }: Sizes, scenarios = [...cells.keys()]): number {
  return sum(scenarios, (id) => cells.get(id) ?? 0);
}

/** Over all its styles, a scenario gets as many calls as in a survey, or more. */
export function fullRepeat({ repeat }: Sizes): number {
  return Math.ceil(repeat / STYLES.length);
}

/** Of the chosen version and of the original. They are set aside from the start. */
export function finalCalls(sizes: Sizes): number {
  return 2 * sizes.fullCells * fullRepeat(sizes);
}

/** The fewest calls in which any change could be kept: two surveys, one scenario confirmed, and the full checks. */
export function leastCalls(sizes: Sizes, rounds: number): number {
  const fewestCells = Math.min(...sizes.cells.values());
  return 2 * cellsIn(sizes) * sizes.repeat + 2 * fewestCells * leastRepeats(rounds) + finalCalls(sizes);
}

/** In each round, a recheck, a survey and a confirmation. */
export function defaultCalls(sizes: Sizes, rounds: number): number {
  const survey = cellsIn(sizes) * sizes.repeat;
  const round = 2 * survey + Math.max(survey, 2 * MAX_CONFIRMING_REPEATS);
  return Math.min(MAX_CALLS, survey + rounds * round + finalCalls(sizes));
}

const rose = (each: Stratum) => hasBothSides(each) && shareOf(each.after) > shareOf(each.before);

/** Those of `scenarios` in which some rate rose, by however little. */
export function risenIn(decisions: Decision[], scenarios: string[]): string[] {
  const risen = decisions.flatMap(({ strata }) => strata.filter(rose).map(({ pair }) => pair.cell.scenario));
  return distinct(risen).filter((id) => scenarios.includes(id));
}

/** The repeats on each side in which the rise that a recheck saw would be shown again. */
export function repeatsToConfirm(decisions: Decision[], scenarios: string[], rounds: number): number {
  // A candidate gets this far partly by luck, so each rate is drawn towards a half, and rounded against it.
  const expected = ({ count, of }: Tally, repeats: number, round: (count: number) => number) => ({
    count: round((repeats * (count + 0.5)) / (of + 1)),
    of: repeats,
  });
  const hopes = decisions
    .map(({ strata }) => strata.filter((each) => hasBothSides(each) && scenarios.includes(each.pair.cell.scenario)))
    .filter((strata) => strata.some(rose));
  const shows = (repeats: number) =>
    hopes.some((strata) => {
      const tables = strata.map(({ before, after }) => ({
        before: expected(before, repeats, Math.ceil),
        after: expected(after, repeats, Math.floor),
      }));
      return evidenceOfFall(tables.map(reversed)).p <= alphaOfRise(rounds) / TIERS;
    });
  return firstFrom(leastRepeats(rounds), shows);
}

/** With fewer, a cell that went from always failing to always passing would not be enough. */
export function leastRepeats(rounds: number): number {
  return firstFrom(1, (of) => {
    return evidenceOfFall([{ before: { count: of, of }, after: { count: 0, of } }]).p <= alphaOfRise(rounds);
  });
}

function firstFrom(least: number, isEnough: (repeats: number) => boolean): number {
  let repeats = least;
  while (repeats < MAX_CONFIRMING_REPEATS && !isEnough(repeats)) repeats++;
  return repeats;
}
