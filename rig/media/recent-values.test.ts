import fc from "fast-check";
import { expect, test } from "vitest";
import { quantile } from "../model/statistics.ts";
import { RecentValues } from "./recent-values.ts";

test("its quantile is that of the latest values", () => {
  const values = fc.array(fc.integer({ min: -5, max: 5 }), { maxLength: 40, size: "max" });
  fc.assert(
    fc.property(values, fc.double({ min: 0, max: 1, noNaN: true }), (all, fraction) => {
      const recent = new RecentValues(7);
      for (const value of all) recent.push(value);
      expect(recent.quantile(fraction)).toBe(quantile(all.slice(-7), fraction));
    }),
    { seed: 1 },
  );
});
