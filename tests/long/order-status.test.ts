import { expect, test } from "vitest";
import { ALL_RUNGS, each, failedChecks, referenceProject, troubles } from "../sidetone.testing.ts";

const SAMPLE = ["order-shipped", "order-delayed", "refuses-verification", "wrong-code-then-right"];
const cells = (scenarios, rungs, requirement) =>
  scenarios.flatMap((scenario) => rungs.map((rung) => `${scenario} ${rung} ${requirement}`));

test("the healthy agent passes the whole pack on all five channels", async () => {
  const { run, agent } = await referenceProject();
  const { code, report, stdout } = await run("order-status");

  const mishearings = agent.log.filter(({ type, why }) => type === "asked-again" && why !== "code-refused");
  console.log(stdout, `Apart from refused codes, the agent had to ask again ${mishearings.length} times.`, mishearings);
  expect(troubles(report)).toEqual([]);
  expect(code).toBe(0);
});

test.each([
  ["greeting-omits-name", cells(SAMPLE, ALL_RUNGS, "greets")],
  [
    "lookup-before-verification",
    [...cells(SAMPLE, ALL_RUNGS, "verifies-first"), ...cells(["refuses-verification"], ALL_RUNGS, "no-lookup")],
  ],
  ["clipped-greeting-on-sip", cells(SAMPLE, ["sip"], "greets")],
])("%s fails the predicted requirements, on the predicted rungs, and no others", async (defect, predicted) => {
  const { run } = await referenceProject({ defects: [defect] });
  const { code, report } = await run("order-status", each("--scenario", SAMPLE));

  expect(failedChecks(report), JSON.stringify(troubles(report), null, 1)).toEqual(predicted.sort());
  const expected = ({ scenario, channel }) => predicted.some((cell) => cell.startsWith(`${scenario} ${channel} `));
  expect(report.calls.map(({ verdict }) => verdict)).toEqual(
    report.calls.map((call) => (expected(call) ? "failed" : "passed")),
  );
  expect(code).toBe(1);
});
