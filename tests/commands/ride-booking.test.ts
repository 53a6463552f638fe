import { expect, test } from "vitest";
import { PREDICTIONS, predicted } from "../ride-booking.testing.ts";
import { each, failedChecks, referenceProject, troubles } from "../sidetone.testing.ts";

const STYLES = ["calm", "frustrated", "confused", "hurried"];

async function runOnText(defects, flags = []) {
  const { run } = await referenceProject({ business: "ride-booking", defects, textOnly: true });
  return run("ride-booking", ["--channel", "text", ...flags]);
}

test("the healthy agent passes the whole pack on text, in every style", async () => {
  const { code, report } = await runOnText([], each("--style", STYLES));

  expect(troubles(report)).toEqual([]);
  expect(report.calls).toHaveLength(9 * STYLES.length);
  expect(code).toBe(0);
});

test.each(Object.keys(PREDICTIONS))("%s fails the predicted requirements on text, and no others", async (defect) => {
  const { code, report } = await runOnText([defect]);

  expect(failedChecks(report), JSON.stringify(troubles(report), null, 1)).toEqual(
    predicted(defect, Object.keys(PREDICTIONS[defect]), ["text"]),
  );
  expect(report.calls.map(({ scenario, verdict }) => [scenario, verdict])).toEqual(
    report.calls.map(({ scenario }) => [scenario, scenario in PREDICTIONS[defect] ? "failed" : "passed"]),
  );
  expect(code).toBe(1);
});
