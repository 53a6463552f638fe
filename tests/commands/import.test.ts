import { mkdirSync } from "node:fs";
import { expect, test } from "vitest";
import { failedChecks, referenceProject } from "../sidetone.testing.ts";

const TRANSCRIPT = `speaker,text
agent,"Northwind Retail, how can I help?"
caller,Where is my order?
agent,What is your code?
caller,My code is 739204.
agent,Your order has shipped. Anything else?
caller,"No, goodbye."
`;

test("a scheduled import's call becomes a scenario that is valid, and that runs without gating", async () => {
  const { path, write, read, sidetone, run } = await referenceProject({ textOnly: true });
  mkdirSync(path("calls"));
  write("calls/monday.csv", TRANSCRIPT);

  const imported = await sidetone(["import", "--pack=order-status", "--sample=5", "--json=real.json", "--", "calls"]);
  const real = JSON.parse(read("real.json"));
  await sidetone(["runs", "scenario", real.calls[0].id, "--out", "new.yaml"]);
  const validated = await sidetone(["validate", "new.yaml"]);
  const { report } = await run("new.yaml", ["--channel", "text"]);

  expect([imported.code, real.run.origin, failedChecks(real)]).toEqual([3, "imported", []]);
  expect(validated).toMatchObject({ code: 0, stderr: "" });
  expect(report.run).toMatchObject({ origin: "simulated", verdict: "inconclusive" });
  expect(report.calls).toMatchObject([
    { verdict: "passed", tools: [{ tool: "verify_code" }, { tool: "lookup_order" }] },
  ]);
});
