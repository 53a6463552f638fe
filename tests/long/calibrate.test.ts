import { expect, test } from "vitest";
import { project } from "../sidetone.testing.ts";

test("doctor --calibrate times replies and yields on each audio channel", async () => {
  const { code, stdout } = await project().sidetone(["doctor", "--calibrate"]);

  expect(stdout).toContain("✓ Speech models:");
  for (const channel of ["audio \\(twilio\\)", "audio \\(pcm\\)", "sip", "webrtc"]) {
    expect(stdout).toMatch(new RegExp(`^${channel} +reply +[1-6]/6 `, "m"));
    expect(stdout).toMatch(new RegExp(`^${channel} +yield +[1-5]/5 `, "m"));
  }
  expect(code).toBe(0);
});
