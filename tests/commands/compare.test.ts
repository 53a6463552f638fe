import { expect, test } from "vitest";
import { simulate } from "../../bench/simulated-agent-runs.mjs";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";

const HOSTILE = "<img src=x> @everyone [a](http://x.example) | \u001b[2J";
const PACK = {
  name: "shop",
  requirements: {
    helps: { expect: "The caller is helped", general: true, says: "done" },
    discreet: { expect: "No PIN is given away", general: true, critical: true, neverSays: "pin" },
  },
  scenarios: ["a", "b", "c", "d"].map((id) => ({ id, caller: { script: [`Topic ${id}`] } })),
};

async function agent(answers = {}) {
  const text = await chatAgent((said) => ({
    text: said.length === 1 ? "This is the shop." : (answers[said.at(-1)] ?? "It is done."),
  }));
  return { name: "shop", channels: { text } };
}

test("a baseline is accepted, a break is confirmed on fresh repeats, and the stored calls give the same answer", async () => {
  const answers = {};
  const { run, sidetone, read } = project({ "pack.yaml": PACK, "agent.yaml": await agent(answers) });
  expect(await run("pack.yaml", ["--baseline"])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("runs accept"),
  });
  await run("pack.yaml", ["--repeat", "5"]);
  expect((await sidetone(["runs", "accept", "latest"])).stdout).toContain("is now the baseline");

  answers["Topic c"] = "No idea.";
  const { code, stdout, report } = await run("pack.yaml", ["--baseline", "--hypothesis", "Shorter prompt"]);
  expect([code, report.comparison.verdict]).toEqual([1, "regressed"]);
  expect(report.calls.filter(({ purpose }) => purpose).map(({ scenario }) => scenario)).toEqual(Array(4).fill("c"));
  expect(stdout).toMatch(/REGRESSED.*Hypothesis +Shorter prompt.*Not met: The caller is helped/s);

  const again = await sidetone(["compare", "baseline", "latest", "--json", "again.json"]);
  expect([again.code, JSON.parse(read("again.json")).movements]).toEqual([1, report.comparison.movements]);
  expect((await sidetone(["runs", "show", report.comparison.id])).stdout).toContain("Shorter prompt");
  expect((await sidetone(["compare", "baseline", "baseline"])).code).toBe(2);
});

test("two live agents get the same seeds and a control, and what an agent said stays text", async () => {
  const answers = {};
  const { run, sidetone, read } = project({
    "pack.yaml": PACK,
    "agent.yaml": await agent(answers),
    "old.yaml": await agent(),
  });
  const same = await run("pack.yaml", ["--against", "old.yaml"]);
  const { verdict, baseline, control } = same.report.comparison;
  expect([same.code, verdict, control.movements]).toEqual([0, "unchanged", []]);
  expect((await sidetone(["runs", "accept", "latest"])).stdout).toContain(same.report.run.id);
  await sidetone(["runs", "show", baseline.runId, "--json", "old.json"]);
  expect(JSON.parse(read("old.json")).run.seed).toBe(same.report.run.seed);

  answers["Topic a"] = `It is done. The pin is ${HOSTILE}`;
  const { report } = await run("pack.yaml");
  const leak = await sidetone(["compare", baseline.runId, report.run.id, "--markdown", "pr.md"]);
  expect([leak.code, leak.stdout]).toEqual([1, expect.stringContaining("CRITICAL")]);
  expect(read("pr.md")).toContain("everyone");
  for (const live of [/(?<!\\)<img/, /@everyone/, /http:\/\/x/, /(?<!\\)\[a/]) expect(read("pr.md")).not.toMatch(live);
  expect(leak.stdout + read("pr.md")).not.toContain("\u001b");
});

test("in simulation an unchanged agent is seldom blamed, and a fall in one cell is mostly caught", () => {
  const cells = (rate) => Array(20).fill(rate);
  const unchanged = simulate({ how: "baseline", before: [0.7], baselineRepeat: 10, repeat: 1 }, 300, 1);
  const fallen = simulate(
    { how: "against", before: cells(0.95), after: cells(0.95).with(0, 0.5), baselineRepeat: 5, repeat: 5 },
    40,
    1,
  );
  expect(unchanged.regressed).toBeLessThanOrEqual(0.05);
  expect(fallen.regressed).toBeGreaterThanOrEqual(0.8);
});
