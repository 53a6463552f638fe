import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { installActionlint } from "./actionlint/install.mjs";

const WORKFLOW = readFileSync(new URL("../../examples/nightly/qualify.yml", import.meta.url), "utf8");

test("actionlint passes the nightly workflow, and would not pass a wrong one", () => {
  const { actionlint, shellcheck } = installActionlint();
  const lint = (input) => spawnSync(actionlint, ["-shellcheck", shellcheck, "-"], { input, encoding: "utf8" });
  expect(lint(WORKFLOW)).toMatchObject({ status: 0, stdout: "" });
  expect(lint(WORKFLOW.replace("steps.gate.", "steps.gait.")).stdout).toContain("gait");
  expect(lint(WORKFLOW.replace('exit "$CODE"', "exit $CODE")).stdout).toContain("SC2086");
});
