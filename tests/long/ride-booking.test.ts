import { expect, test } from "vitest";
import { PREDICTIONS, predicted } from "../ride-booking.testing.ts";
import { each, failedChecks, referenceProject, troubles, VOICE_RUNGS } from "../sidetone.testing.ts";

const AT_ONCE = ["--concurrency", "5"];

test("the healthy agent passes the whole pack on audio and sip", async () => {
  const { run } = await referenceProject({ business: "ride-booking" });
  const { code, report } = await run("ride-booking", [...each("--channel", ["audio", "sip"]), ...AT_ONCE]);

  expect(troubles(report)).toEqual([]);
  expect(report.calls).toHaveLength(20);
  expect(code).toBe(0);
});

test.each(Object.keys(PREDICTIONS))("%s fails the predicted requirements by voice, and no others", async (defect) => {
  const [scenario] = Object.keys(PREDICTIONS[defect]);
  const { run } = await referenceProject({ business: "ride-booking", defects: [defect] });
  // A missing tool call proves nothing until the agent has been seen to reach its tools.
  await run("ride-booking", ["--scenario", "driver-late", "--channel", "text"]);
  const flags = ["--scenario", scenario, ...each("--channel", VOICE_RUNGS), ...AT_ONCE];
  const { code, report } = await run("ride-booking", flags);

  expect(failedChecks(report), JSON.stringify(troubles(report), null, 1)).toEqual(
    predicted(defect, [scenario], VOICE_RUNGS),
  );
  expect(code).toBe(1);
});
