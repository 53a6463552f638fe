import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { referenceProject } from "../sidetone.testing.ts";

test("every address of a running agent is found", async () => {
  const { sidetone, path } = await referenceProject();

  const { code, stdout } = await sidetone(["doctor", "--agent", "agent.yaml"], { SIDETONE_CACHE: "cache" });

  for (const name of ["text", "spoken", "audio", "webrtc"]) expect(stdout).toContain(`✓ Channel ${name}:`);
  expect(stdout).toMatch(/✓ Channel sip: .* answers OPTIONS with 200/);
  expect(stdout).toContain("✓ World:");
  expect(code).toBe(0);
  expect(existsSync(path(".sidetone"))).toBe(false);
});
