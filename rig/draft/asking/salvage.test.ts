import fc from "fast-check";
import { expect, test } from "vitest";
import { salvage } from "./salvage.ts";

test("a model's thoughts are not taken for its answer", () => {
  expect(salvage({ text: '<think>{"a": 1}</think> So: {"a": 2}', cut: false })).toEqual({
    object: { a: 2 },
    cut: false,
  });
});

test("wherever an answer is cut, said so or not, only whole items come of it", () => {
  const item = fc.record(
    { quote: fc.stringMatching(/^[a-z ,{}]{0,12}$/), words: fc.array(fc.constantFrom("is", "not")) },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(fc.array(item, { minLength: 1 }), fc.nat(), fc.boolean(), (items, place, cut) => {
      const whole = JSON.stringify({ items });
      const found = salvage({ text: whole.slice(0, place % (whole.length - 1)), cut });
      const rescued = found?.object.items ?? [];
      expect([found?.cut ?? true, rescued]).toEqual([true, items.slice(0, rescued.length)]);
    }),
    { seed: 1, numRuns: 500 },
  );
});
