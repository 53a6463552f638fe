import { expect } from "vitest";
import { project } from "./sidetone.testing.ts";

/** A project whose agent.yaml reaches a `sidetone demo copilot` of its own. */
export async function referenceCopilot(files, flags) {
  const own = project(files);
  const { output } = own.start(["demo", "copilot", "--port", "0", ...flags]);
  await expect.poll(() => output.stdout, { timeout: 600_000 }).toContain("/copilot");
  own.write("agent.yaml", output.stdout);
  return own;
}
