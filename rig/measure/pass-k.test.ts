import { expect, test } from "vitest";
import { seededRandom } from "../model/random.ts";
import { passK } from "./pass-k.ts";

test("one cell's pass^k is the share of its sets of k calls that all passed, with the exact interval", () => {
  const cell = [{ count: 7, of: 10 }];

  expect(passK(cell, 3).estimate).toBeCloseTo(35 / 120);
  expect(passK(cell, 8).estimate).toBe(0);
  // From tables of the binomial distribution.
  expect(passK(cell, 1)).toMatchObject({ low: expect.closeTo(0.3934, 3), high: expect.closeTo(0.9127, 3) });
  expect(passK([{ count: 10, of: 10 }], 10)).toMatchObject({ estimate: 1, low: expect.closeTo(0.05, 4), high: 1 });
});

test("a cell with fewer than k decided calls is left out", () => {
  const cells = [
    { count: 2, of: 2 },
    { count: 3, of: 4 },
  ];

  expect(passK(cells, 3)).toMatchObject({ cells: 1, estimate: 0.25 });
  expect(passK(cells, 5)).toBeUndefined();
});

test.each([
  [Array(20).fill(0.7), 5, 5],
  [[0.6, 0.99, 0.99, 0.99, 0.1], 10, 3],
])("over several cells it is unbiased, and its interval holds nine times in ten (%#)", (rates, of, k) => {
  const random = seededRandom(1);
  const truth = rates.reduce((sum, rate) => sum + rate ** k, 0) / rates.length;
  const draw = (rate) => ({ count: Array.from({ length: of }, random).filter((each) => each < rate).length, of });
  const trials = Array.from({ length: 500 }, () => passK(rates.map(draw), k));

  expect(trials.reduce((sum, { estimate }) => sum + estimate, 0) / 500).toBeCloseTo(truth, 1.7);
  expect(trials.filter(({ low, high }) => low <= truth && truth <= high).length).toBeGreaterThanOrEqual(450);
  expect(Math.max(...trials.map(({ low, high }) => high - low))).toBeLessThan(0.5);
});
