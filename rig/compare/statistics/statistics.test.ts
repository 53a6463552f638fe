import fc from "fast-check";
import { expect, test } from "vitest";
import { evidenceOfFall, reversed } from "./exact-test.ts";
import { differenceOf, intervalOf, pooled } from "./rates.ts";
import { shiftOf } from "./shift.ts";
import { thresholdsFor } from "./thresholds.ts";

const table = (a, ofA, b, ofB) => ({ before: { count: a, of: ofA }, after: { count: b, of: ofB } });
const near = (value, digits = 4) => expect.closeTo(value, digits);

test("the intervals are those of Newcombe's 1998 worked examples", () => {
  expect(intervalOf({ count: 81, of: 263 }, 1.96)).toEqual({ low: near(0.2553), high: near(0.3662) });
  expect(differenceOf(table(48, 80, 56, 70), 1.96)).toEqual({
    estimate: near(0.2),
    low: near(0.0524),
    high: near(0.3339),
  });
  expect(differenceOf(table(0, 20, 0, 10), 1.96)).toMatchObject({ low: near(-0.1611), high: near(0.2775) });
});

test("the tea-tasting table has Fisher's chances", () => {
  expect(evidenceOfFall([table(3, 4, 1, 4)])).toEqual({ p: near((1 + 16 / 2) / 70, 9), leastP: near(0.5 / 70, 9) });
});

test("with one call a side it is the sign test", () => {
  const cells = [...Array(7).fill(table(1, 1, 0, 1)), table(0, 1, 1, 1), ...Array(50).fill(table(1, 1, 1, 1))];
  expect(evidenceOfFall(cells).p).toBeCloseTo((1 + 8 / 2) / 256, 9);
});

test("the evidence of a fall and that of a rise add up to one, however large the counts", () => {
  const tally = fc.integer({ min: 1, max: 400 }).chain((of) => fc.record({ of: fc.constant(of), count: fc.nat(of) }));
  fc.assert(
    fc.property(fc.array(fc.record({ before: tally, after: tally }), { maxLength: 6 }), (tables) => {
      const all = [...tables, table(1, 2, 1, 2)];
      expect(evidenceOfFall(all).p + evidenceOfFall(all.map(reversed)).p).toBeCloseTo(1, 5);
    }),
    { seed: 7, numRuns: 200 },
  );
});

test("repeating an easy cell more often is no change", () => {
  expect(differenceOf(pooled([table(2, 2, 50, 50), table(0, 50, 0, 2)])).estimate).toBeCloseTo(0, 9);
});

test("one value a side gives the paired t of Student's sleep data", () => {
  const before = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0, 2];
  const after = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4];
  const { estimate, reach } = shiftOf(before.map((value, index) => ({ before: [value], after: [after[index]] })));
  expect([estimate, estimate - reach(0.975)]).toEqual([near(1.58), near(0.7001)]);
  expect(shiftOf([{ before: [1], after: [9] }]).reach(0.95)).toBeUndefined();
});

test("thresholds add up to the risk, and tests of the same counts pool theirs", () => {
  const cells = ["a", "b", "c"].map((signature) => ({ signature, tier: "cell", weight: 1 }));
  const thresholds = thresholdsFor([{ signature: "a", tier: "whole", weight: 1 }, ...cells], 0.06);
  expect(Object.fromEntries(thresholds)).toEqual({ a: near(0.04), b: near(0.01), c: near(0.01) });
});
