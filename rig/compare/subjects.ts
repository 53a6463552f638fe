import type { Cell } from "../model/call.ts";
import { distinct, groupBy } from "../model/collections.ts";
import type { Tally } from "../model/comparison.ts";
import { CONCERNS, type Concern } from "../model/pack.ts";
import { AXES, isPlanned } from "./cells.ts";
import { meets, meetsAllOf, type Outcome, passes } from "./outcomes.ts";
import type { Pair } from "./pairs.ts";
import { addUp, shareOf, type Table, tallyOf } from "./statistics/rates.ts";

/** One outcome in one cell. `before` and `after` count the planned calls. */
export interface Stratum extends Table {
  pair: Pair;
  /** The pair's place in the comparison. */
  index: number;
  /** With the baseline's own fresh repeats. */
  allBefore: Tally;
  /** The candidate's fresh repeats, in order. */
  fresh: boolean[];
}

/** A rate that could have moved. With neither `requirement` nor `concern`, it is the pass rate. */
export interface Subject {
  requirement?: string;
  concern?: Concern;
  where: Partial<Cell>;
  holdout?: true;
  tier: "whole" | "group" | "cell";
  strata: Stratum[];
}

export function strataOf(pairs: Pair[], outcome: Outcome): Stratum[] {
  return pairs.map((pair, index) => {
    const [before, after, allBefore] = [
      { count: 0, of: 0 },
      { count: 0, of: 0 },
      { count: 0, of: 0 },
    ];
    const fresh: boolean[] = [];
    for (const call of pair.baseline) {
      const met = outcome(call, pair);
      note(allBefore, met);
      if (isPlanned(call)) note(before, met);
    }
    for (const call of pair.candidate) {
      const met = outcome(call, pair);
      if (isPlanned(call)) note(after, met);
      else if (met !== undefined) fresh.push(met);
    }
    return { pair, index, before, after, allBefore, fresh };
  });
}

function note(tally: Tally, met: boolean | undefined): void {
  if (met !== undefined) tally.of++;
  if (met) tally.count++;
}

/** The candidate's planned calls and fresh repeats together. */
export function allAfter({ after, fresh }: Stratum): Tally {
  return addUp([after, tallyOf(fresh)]);
}

/** The whole, each scenario, channel, style and line, and each cell; and each requirement and concern. */
export function subjectsOf(pairs: Pair[], margin: number): Subject[] {
  const verdicts = strataOf(pairs, passes);
  const holdout = verdicts.filter(({ pair }) => pair.scenario.holdout);
  const subjects: Subject[] = [
    { where: {}, tier: "whole", strata: verdicts },
    ...AXES.flatMap((axis) => groupsOf(verdicts, axis)),
    ...(holdout.length > 0 ? [{ where: {}, holdout: true, tier: "group", strata: holdout } satisfies Subject] : []),
    ...cellsOf(verdicts),
    ...CONCERNS.map(
      (concern): Subject => ({ concern, where: {}, tier: "group", strata: strataOf(pairs, meetsAllOf(concern)) }),
    ),
  ];
  // Where calls fail for another reason, their verdicts hide what a requirement does. Elsewhere they show it.
  const isHidden = ({ strata }: Subject) =>
    (["before", "after"] as const).some((side) => {
      const calls = addUp(strata.map(({ index }) => (verdicts[index] as Stratum)[side]));
      return shareOf(addUp(strata.map((each) => each[side]))) - shareOf(calls) > margin;
    });
  for (const requirement of distinct(pairs.flatMap(({ requirements }) => requirements.map(({ id }) => id)))) {
    const strata = strataOf(pairs, meets(requirement)).filter(({ before, after }) => before.of + after.of > 0);
    const parts = [...groupsOf(strata, "channel"), ...cellsOf(strata)].filter(isHidden);
    for (const part of [{ where: {}, tier: "group" as const, strata }, ...parts])
      subjects.push({ ...part, requirement });
  }
  return subjects;
}

function groupsOf(strata: Stratum[], axis: keyof Cell): Subject[] {
  return [...groupBy(strata, ({ pair }) => pair.cell[axis])].map(([value, members]) => ({
    where: { [axis]: value },
    tier: "group",
    strata: members,
  }));
}

function cellsOf(strata: Stratum[]): Subject[] {
  return strata.map((stratum) => ({ where: stratum.pair.cell, tier: "cell", strata: [stratum] }));
}
