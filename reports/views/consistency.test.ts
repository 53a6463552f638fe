import { expect, test } from "vitest";
import { renderSummary } from "../terminal/summary.ts";
import { consistencyOf } from "./consistency.ts";
import { call, result } from "./results.testing.ts";

const KINDS = { p: {}, f: { outcomes: { greets: "failed" } }, e: { ending: "rig-fault" } };
const cell = (scenario, marks) =>
  [...marks].map((mark, index) => call({ scenario, repeat: index + 1, ...KINDS[mark] }));

test("flaky cells lead, every attempt shows, and only planned calls that were decided count", () => {
  const [steady, flaky] = [cell("steady", "ppp"), cell("flaky", "pfe")];
  steady[1].attempts.unshift(...call(KINDS.e).attempts);
  const fresh = cell("flaky", "ff").map((each) => ({ ...each, purpose: "confirm" }));
  const run = result([...steady, ...cell("broken", "fff"), ...flaky, ...fresh]);

  expect(consistencyOf(run).rates[0].passK).toMatchObject([
    { k: 1, cells: 3, estimate: 0.5 },
    { k: 3, cells: 2, estimate: 0.5 },
  ]);
  expect(renderSummary(run, { colour: false, width: 100, dataFlag: "" })).toMatch(
    /in 2 cells\n\n +flaky on text +1\/2 +flaky +✓✗!\n +broken on text +0\/3 +failing +✗✗✗\n +steady on text +3\/3 +steady +✓\(!\)✓✓/,
  );
  expect(consistencyOf(result([...cell("flaky", "f"), ...fresh]))).toBeUndefined();
});
