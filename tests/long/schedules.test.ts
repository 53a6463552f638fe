import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { eventually, serving } from "../serve.testing.ts";
import { project } from "../sidetone.testing.ts";

const THREE_TURNS_MS = 180_000;

const PACK = `name: orders
requirements:
  answers: { expect: The status is given, general: true, says: shipped }
scenarios:
  - { id: first, caller: { script: Where is it? } }
`;

const PROJECT = `agents: agent.yaml
packs: pack.yaml
baseline: none
repeat: 20
concurrency: 1
schedules:
  gate: { run: qualify, cron: "* * * * *" }
  real: { run: import, cron: "* * * * *", folder: calls, sample: 2, agent: agent.yaml }
`;

test("by the real clock, a qualification and a sampled import take turns, and neither overlaps itself", async () => {
  let replyMs = 5000;
  const text = await chatAgent(() => sleep(replyMs, { text: "It has shipped." }));
  const shop = project({
    "pack.yaml": PACK,
    "agent.yaml": { name: "shop", channels: { text } },
    "sidetone.yaml": PROJECT,
  });
  mkdirSync(shop.path("calls"));
  for (const name of ["a", "b", "c"]) {
    shop.write(`calls/${name}.csv`, `speaker,text\ncaller,Where is parcel ${name}?\nagent,It has shipped.\n`);
  }
  const { api, output, child, done } = await serving(shop);
  const turnsOf = async (schedule, status) =>
    (await api(`/jobs?schedule=${schedule}&status=${status}`)).items.toReversed();

  // The slow agent keeps the first qualification going until its next turn has fallen due.
  await eventually(() => turnsOf("gate", "skipped"), THREE_TURNS_MS).not.toEqual([]);
  expect(await turnsOf("gate", "active")).toMatchObject([{ status: "running" }]);
  replyMs = 0;
  await eventually(async () => (await turnsOf("real", "finished")).length, THREE_TURNS_MS).toBeGreaterThan(1);

  const [[gate], [first, second]] = [await turnsOf("gate", "finished"), await turnsOf("real", "finished")];
  expect(gate).toMatchObject({ verdict: "ship", exitCode: 0 });
  expect([first, second]).toMatchObject([
    { exitCode: 0, message: "Imported 2 real calls: 2 passed." },
    { exitCode: 0, message: "Imported 1 real call: 1 passed. 2 calls had been imported already." },
  ]);
  const [earlier, later] = [gate, first].toSorted((a, b) => a.startedAt.localeCompare(b.startedAt));
  expect(earlier.endedAt <= later.startedAt).toBe(true);
  child.kill("SIGTERM");
  expect((await done).code).toBe(143);
  expect(output.stderr).not.toMatch(/shipped|parcel/);
});
