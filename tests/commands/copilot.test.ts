import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { packageRoot } from "../../app/package-root.ts";
import { referenceCopilot } from "../copilot.testing.ts";
import { failedChecks, project } from "../sidetone.testing.ts";

const PACK = `name: mine
requirements:
  in-time: { expect: It comes, general: true, suggests: { about: damaged, cue: damage, within: 3s } }
  once: { expect: It comes once, general: true, neverDuplicates: true }
scenarios:
  - id: lamp
    conversation:
      facts: { pin: { value: "739186", secret: true } }
      context: { order: { item: "lamp {pin}", total: $42.50 }, permissions: [refund] }
      script: [{ customer: "Broken, {pin}", cue: damage }]
`;

test("a duplicate fails its own check, and its cards are in every report with the secret masked", async () => {
  const { run, read, sidetone } = await referenceCopilot({ "pack.yaml": PACK }, [
    "--text-only",
    "--defect",
    "duplicates",
  ]);
  const { code, report } = await run(".", ["--junit", "junit.xml"]);
  const [call] = report.calls;
  const shown = (await sidetone(["runs", "show", call.id])).stdout;

  expect(failedChecks(report)).toEqual(["lamp text once"]);
  expect(code).toBe(1);
  expect(call.turns).toMatchObject([{ speaker: "caller", role: "customer" }]);
  expect(call.cards).toMatchObject([
    { card: 1, id: "damage", title: "Damaged item", action: "refund", fate: "stayed" },
    { card: 2, id: "damage-again" },
  ]);
  expect(shown).toMatch(/✗ +\S+ +card 2 Damaged item: Issue a refund of \$42\.50/);
  expect(read("junit.xml")).toMatch(/card 2 \S+ copilot \[failed\]: Damaged item/);
  expect(shown + read("junit.xml") + read("report.json")).not.toContain("739186");
});

test("silence from the docs' adapter is a pass", async () => {
  const [, adapter] = readFileSync(`${packageRoot}/docs/copilot.md`, "utf8").match(/^```js\n(.*?)^```/ms);
  const { run } = project({
    "adapter.mjs": adapter,
    "agent.yaml": { name: "mine", channels: { text: { protocol: "module", path: "adapter.mjs", copilot: true } } },
    "pack.yaml": `name: mine
requirements: { quiet: { expect: No card comes, general: true, staysSilent: true } }
scenarios: [{ id: fine, conversation: { script: [{ customer: Thanks }] } }]`,
  });
  const { code, report } = await run(".");

  expect(report.calls).toMatchObject([{ verdict: "passed", cards: [] }]);
  expect(code).toBe(0);
});

test.each([
  ["first-call", "copilot", "reaches a copilot, which never speaks"],
  ["copilot", "openai-chat", "reaches an agent that talks to the customer"],
])("the pack %s is not run over the protocol %s", async (pack, protocol, refusal) => {
  const { host, connections } = await serve({});
  const url = `${protocol === "copilot" ? "ws" : "http"}://${host}/`;
  const { code, stderr } = await project({ "agent.yaml": { name: "a", channels: { text: { protocol, url } } } }).run(
    pack,
  );

  expect([code, connections.size]).toEqual([2, 0]);
  expect(stderr).toContain(refusal);
});
