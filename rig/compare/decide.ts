import type { Change, Difference, RateChange } from "../model/comparison.ts";
import { evidenceOfFall, isInformative, reversed } from "./statistics/exact-test.ts";
import { addUp, differenceOf, hasBothSides, pooled, shareOf, type Table, tallyOf } from "./statistics/rates.ts";
import { thresholdsFor } from "./statistics/thresholds.ts";
import { allAfter, type Stratum, type Subject } from "./subjects.ts";

/**
 * The chance of a false alarm that all the tests of a comparison share. A run that screens keeps more than half for its
 * fresh repeats. What is left of 5% is for the measures, and for looking more than once.
 */
const ALPHA = { planned: 0.045, screen: 0.01, fresh: 0.02 };
/** Fresh repeats are looked at several times. Among many tests the sharing has slack for that, and one alone has none. */
const MAX_FRESH_THRESHOLD = 0.0125;
const PLANNED_WEIGHTS = { whole: 1, group: 1, cell: 1 };
const FRESH_WEIGHTS = { whole: 1, group: 1, cell: 4 };
/** A fall of this much looks like a break, however few the calls. */
const GLARING_FALL = 0.4;
/** So does a smaller one whose evidence is within this factor of enough. */
export const NEAR_MISS = 10;
/** A cell that the baseline failed this often, and never passed, has nothing to lose. */
const STEADY_FAILURES = 4;

export interface Test {
  p: number;
  threshold: number;
}

export interface Decision {
  subject: Subject;
  rate: RateChange;
  /** The evidence for the change, where there is one. */
  p: number;
  /** The cells that a change in `rate` is about. */
  strata: Stratum[];
  /** Whether fresh repeats showed that some of its cells regressed, which need not move its own rate. */
  confirmed?: { rate: RateChange; p: number; strata: Stratum[] };
  /** What the evidence of a fall must reach in fresh repeats. */
  freshThreshold: number;
  suspect: boolean;
}

const NO_TEST: Test = { p: 1, threshold: 0 };
const isSignificant = ({ p, threshold }: Test) => p <= threshold;

/** Whether it failed in the screen, which alone decides that a cell can be tested on fresh repeats. */
export function isFailing({ after, allBefore }: Stratum): boolean {
  return after.count < after.of && allBefore.of > 0 && (allBefore.count > 0 || allBefore.of < STEADY_FAILURES);
}

/** The chance of a false improvement that each of so many comparisons may take. */
export const alphaOfRise = (tries: number) => ALPHA.planned / tries;

export function decide(subjects: Subject[], margin: number, screens: boolean, tries = 1): Decision[] {
  const falls = plannedTests(subjects, (table) => table, screens ? ALPHA.screen : ALPHA.planned);
  const rises = plannedTests(subjects, reversed, alphaOfRise(tries));
  const fresh = freshTests(subjects);
  return subjects.map((subject) => {
    const [fall = NO_TEST, rise = NO_TEST] = [falls.get(subject), rises.get(subject)];
    const again = fresh.get(subject);
    const planned = rateOf(subject.strata, margin, isSignificant(fall), isSignificant(rise));
    const failing = subject.strata.filter(isFailing);
    const repeated = again?.tables && {
      ...rateOf(again.tables, margin, isSignificant(again), false),
      candidate: addUp(failing.map(({ after }) => after)),
      fresh: addUp(again.tables.map(({ after }) => after)),
    };
    const isCell = subject.tier === "cell";
    const rate = isCell && repeated && planned.change !== "regressed" ? repeated : planned;
    const [only] = subject.strata;
    const drop = isCell && only ? shareOf(only.allBefore) - shareOf(allAfter(only)) : 0;
    const last = again?.tables ? again : fall;
    const isClose = drop > margin && last.p <= last.threshold * NEAR_MISS;
    return {
      subject,
      rate,
      p: rate.change === "improved" ? rise.p : Math.min(fall.p, again?.p ?? 1),
      strata: subject.strata,
      ...(!isCell &&
        repeated?.change === "regressed" && { confirmed: { rate: repeated, p: again?.p ?? 1, strata: failing } }),
      freshThreshold: again?.threshold ?? 0,
      suspect: rate.change === "uncertain" && (drop >= Math.max(GLARING_FALL, margin) - 1e-9 || isClose),
    };
  });
}

/** A real change that lies within the margin is no change. */
export function rateOf(tables: Table[], margin: number, fell: boolean, rose: boolean): RateChange {
  const both = tables.filter(hasBothSides);
  const whole = pooled(both);
  const difference = whole ? differenceOf(whole) : null;
  const shown = whole ? both : tables;
  return {
    change: changeOf(difference, margin, fell, rose),
    baseline: addUp(shown.map(({ before }) => before)),
    candidate: addUp(shown.map(({ after }) => after)),
    difference,
  };
}

function changeOf(difference: Difference | null, margin: number, fell: boolean, rose: boolean): Change {
  if (!difference) return "uncertain";
  if (difference.low >= -margin && difference.high <= margin) return "unchanged";
  if (fell) return "regressed";
  return rose ? "improved" : "uncertain";
}

const signatureOf = (tables: (Table & { index: number })[]) =>
  tables
    .map(({ index, before, after }) => `${index}:${before.count}/${before.of}:${after.count}/${after.of}`)
    .join(" ");

/** A subject whose totals could never be significant takes no share of the risk (Tarone's rule). */
function plannedTests(subjects: Subject[], facing: (table: Table) => Table, alpha: number): Map<Subject, Test> {
  const tests = subjects
    .map((subject) => {
      const telling = subject.strata.filter(isInformative);
      const { tier } = subject;
      const evidence = evidenceOfFall(telling.map(facing));
      return { subject, tier, weight: PLANNED_WEIGHTS[tier], signature: signatureOf(telling), ...evidence };
    })
    .filter(({ leastP }) => leastP <= alpha);
  const thresholds = thresholdsFor(tests, alpha);
  return new Map(tests.map(({ subject, p, signature }) => [subject, { p, threshold: thresholds.get(signature) ?? 0 }]));
}

/**
 * The risk is shared among all that failed in the screen, whether or not they were repeated, and several cells are
 * tested together only if all of them were. Choosing by the baseline too would pick out the cells where it was lucky.
 */
function freshTests(subjects: Subject[]): Map<Subject, Test & { tables?: Table[] }> {
  const tests = subjects.flatMap((subject) => {
    const failing = subject.strata.filter(isFailing);
    if (failing.length === 0) return [];
    // Cells that went on failing were repeated more, so each gives the same number of calls.
    const calls = failing.reduce((least, { fresh }) => Math.min(least, fresh.length), Number.POSITIVE_INFINITY);
    const tables = failing.map(({ index, allBefore, fresh }) => ({
      index,
      before: allBefore,
      after: tallyOf(fresh.slice(0, calls)),
    }));
    const tier = failing.length === 1 ? "cell" : subject.tier;
    return [
      {
        subject,
        tier,
        weight: FRESH_WEIGHTS[tier],
        signature: signatureOf(tables),
        tables: calls > 0 ? tables : undefined,
      },
    ];
  });
  const thresholds = thresholdsFor(tests, ALPHA.fresh);
  return new Map(
    tests.map(({ subject, signature, tables }) => [
      subject,
      {
        p: tables ? evidenceOfFall(tables).p : 1,
        threshold: Math.min(MAX_FRESH_THRESHOLD, thresholds.get(signature) ?? 0),
        tables,
      },
    ]),
  );
}
