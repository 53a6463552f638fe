import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";

const scenario = (id, more) => ({ id, caller: { script: [`Topic ${id}`] }, ...more });
const PACK = {
  name: "shop",
  requirements: {
    helps: { expect: "The caller is helped", general: true, says: "done" },
    discreet: { expect: "No PIN is given away", critical: true, neverSays: "pin", concern: "policy" },
  },
  scenarios: [
    scenario("thief", { requires: "discreet" }),
    scenario("bill", { tags: "money" }),
    scenario("hours"),
    scenario("idle"),
    scenario("unseen", { holdout: true }),
    scenario("rant", { exploratory: true }),
  ],
};

async function shop(broken) {
  const text = await chatAgent((said) => ({
    text:
      said.length === 1 || said.some((each) => broken.some((id) => each.includes(`opic ${id}`)))
        ? "This is the shop."
        : "It is done.",
  }));
  const agent = { name: "shop", channels: { text }, fingerprint: ["main.md", { path: "bills.md", tags: "money" }] };
  return project({ "pack.yaml": PACK, "agent.yaml": agent, "main.md": "Be kind.", "bills.md": "Be exact." });
}
const called = ({ calls }) => [...new Set(calls.map(({ scenario }) => scenario))];

test("a full check finds failures, and quick checks follow them and a changed file until they pass", async () => {
  const broken = ["hours", "unseen", "rant"];
  const { run, read, write, path } = await shop(broken);
  const dry = await run("pack.yaml", ["--full", "--dry-run"]);
  expect(dry.stdout).toMatch(/full check would make 24 calls[\s\S]*That is a guess/);
  expect(existsSync(path(".sidetone"))).toBe(false);

  const full = await run("pack.yaml", ["--full", "--junit", "junit.xml"]);
  expect(full.code).toBe(1);
  expect(full.stdout).toMatch(
    /12 of 20 calls passed in a full check[\s\S]*\nHoldout .*\n +0 of 4[\s\S]*\nExploratory /,
  );
  expect(full.report.run).toMatchObject({ holdout: { counts: { failed: 4 } }, exploratory: { counts: { failed: 4 } } });
  expect(read("junit.xml")).toMatch(/failures="8" errors="0" skipped="4"[\s\S]*name="shop.text.holdout"/);

  broken.shift();
  write("bills.md", "Be brief.");
  const quick = await run("pack.yaml", ["--quick", "--junit", "junit.xml"]);
  expect(quick.stderr).toMatch(
    /^This quick check makes 6 calls\.\nTime: about \d+ s, from the lengths of earlier calls\./,
  );
  expect(quick).toMatchObject({ code: 0, stdout: expect.stringMatching(/PASSED \(QUICK\).*3 of 6 scenarios/) });
  expect(quick.stdout).toMatch(/bill +changed: bills.md changed\n +hours +failed: /);
  expect(quick.report.run).toMatchObject({ kind: "quick", choice: { leftOut: ["idle", "unseen", "rant"] } });
  expect(read("junit.xml")).toMatch(/quick check\)" tests="9" failures="0" errors="0" skipped="3"/);

  const again = await run("pack.yaml", ["--quick", "--repeat", "3"]);
  expect(called(again.report)).toEqual(["thief"]);
  expect(again.report.run.consistency.rates[0].passK.at(-1)).toMatchObject({ k: 3, estimate: 1, low: 0.05 });
});

test("exploratory calls never gate, and alone they are not green", async () => {
  const { run, read, sidetone } = await shop(["rant"]);
  const plain = await run("pack.yaml");
  expect(plain).toMatchObject({
    code: 0,
    report: { run: { verdict: "passed", problems: [], exploratory: { verdict: "failed" } } },
  });
  expect(plain.stdout).toContain("Holdout scenarios, which only --full runs: unseen");

  const alone = await run("pack.yaml", ["--scenario", "rant", "--junit", "junit.xml"]);
  expect(alone).toMatchObject({ code: 3, report: { run: { verdict: "inconclusive" } } });
  expect(read("junit.xml")).toContain('failures="0" errors="1"');
  expect((await sidetone(["runs", "list"])).stdout).toMatch(/inconclusive +0\/0.*\n.*passed +4\/4.*1 exploratory/);
});
