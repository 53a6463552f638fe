import { expect, test } from "vitest";
import { each, referenceProject, troubles } from "../sidetone.testing.ts";

test.each(["audio", "sip", "webrtc"])("the healthy agent passes the whole pack on %s", async (channel) => {
  const { run } = await referenceProject();
  const { code, report } = await run("interaction", each("--channel", [channel]));

  expect(troubles(report)).toEqual([]);
  expect({ code, calls: report.calls.length }).toEqual({ code: 0, calls: 13 });
});
