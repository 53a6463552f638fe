import { expect, test } from "vitest";
import { renderSummary } from "../terminal/summary.ts";
import { call, result, turnsOf } from "./results.testing.ts";
import { sweepView } from "./sweep.ts";

const OUTCOMES = { p: "passed", f: "failed", "?": "inconclusive" };

/** A letter for each call at each value: passed, failed, `?` inconclusive, or `m` for a barge-in that missed. */
function swept(kind, letters) {
  const points = letters.map((_, index) => ({ value: index * 10, line: `at-${index}` }));
  const calls = points.flatMap(({ line }, index) =>
    [...letters[index]].map((letter) => {
      const turns = turnsOf();
      turns[1].interrupt = { from: "tool", landed: letter !== "m" };
      return call({ on: "audio", line, turns, outcomes: { "gives-status": OUTCOMES[letter] } });
    }),
  );
  return result(calls, { sweep: { kind, points } });
}
const seriesOf = (kind, letters) => sweepView(swept(kind, letters)).series[0];

test.each([
  [["pp", "pp", "ff"], "edge", 10, 20, true, /^Starts to fail at 20%, with no failure as far as 10%\.$/],
  [["p", "f"], "edge", 0, 10, false, /only a lead/],
  [["pp", "pf", "ff"], "edge", 0, 10, false, /Repeats disagree at 10%/],
  [["pp", "??", "ff"], "edge", 0, 20, true, /Nothing was decided at 10%/],
  [["pp", "ff", "pp"], "uneven", 0, 10, false, /passes at the harder 20%/],
  [["ff", "pp"], "uneven", null, 0, false, /No clean edge/],
  [["ff", "ff"], "always", null, 0, true, /may lie elsewhere/],
  [["p", "p?", "?"], "none", 10, null, false, /^No failure at 0% and 10%\. Nothing .* 20%\. Some .* 10%\.$/],
  [["?", "?"], "undecided", null, null, false, /No call was decided/],
])("%j has the shape %s", (letters, shape, lastPass, firstFailure, confirmed, summary) => {
  expect(seriesOf("loss", letters).edge).toEqual({
    ...{ shape, lastPass, firstFailure, confirmed },
    summary: expect.stringMatching(summary),
  });
});

test("a barge-in fails in a window, and one that missed is no pass", () => {
  const { edge, points } = seriesOf("barge-in", ["p", "f", "p", "m"]);

  expect(edge.summary).toMatch(/^Fails at 10 ms; passes at 0 ms and 20 ms\. Nothing was decided at 30 ms/);
  expect(points[3]).toMatchObject({ passed: 0, undecided: 1, missed: 1 });
});

test("the terminal's plot follows the conclusion, and shows one failure in forty", () => {
  const run = swept("loss", ["p".repeat(40), `${"p".repeat(39)}f`]);
  const text = renderSummary(run, { colour: false, width: 100, dataFlag: "" });

  expect(text).toMatch(/^✗ FAILED[\s\S]* 0% │█{12} 40 passed\n +10% │█{11}✗ 39 passed, 1 failed \(gives-status\)/);
});
