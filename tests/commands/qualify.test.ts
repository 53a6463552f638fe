import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { expect, onTestFinished, test } from "vitest";
import { chatAgent } from "../chat-agent.testing.ts";
import { project } from "../sidetone.testing.ts";

const packOf = (name) => ({
  name,
  requirements: {
    answers: { expect: "It gives the status", problem: "Status missing", general: true, says: "shipped" },
  },
  scenarios: ["early", "late"].map((id) => ({ id, caller: { script: [`Where is my ${id} ${name}?`] } })),
});

async function shop(file) {
  const agent = { broken: undefined, calls: new Set() };
  const text = await chatAgent((said, id) => {
    agent.calls.add(id);
    if (said.length === 1) return { text: "Hello." };
    return { text: said.join().includes(agent.broken) ? "No idea." : "It has shipped." };
  });
  const files = { "orders.json": packOf("orders"), "parcels.json": packOf("parcels") };
  return { agent, ...project({ ...files, "agent.yaml": { name: "shop", channels: { text } }, "sidetone.yaml": file }) };
}

async function webhook() {
  const hook = { posted: [], status: 200 };
  const server = createServer(async (request, response) => {
    hook.posted.push(await json(request));
    response.writeHead(hook.status).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { hook, env: { HOOK: `http://127.0.0.1:${server.address().port}/s3cret-path` } };
}

test("two packs are qualified against their baselines, within one budget, and every output agrees", async () => {
  const { agent, sidetone, read, folder } = await shop(
    "agents: agent.yaml\npacks: [orders.json, parcels.json]\nrepeat: 4\nbudget: { calls: 40 }\nmargins: { reply: 60s }\nkeepAudio: 14d\noutputs:\n  webhook: ${HOOK}\n",
  );
  const { hook, env } = await webhook();
  const report = () => JSON.parse(read("sidetone-report/qualification.json"));
  hook.status = 500;
  const first = await sidetone(["qualify"], env);
  expect([first.code, report().verdict], first.stdout).toEqual([0, "ship"]);
  expect(first.stdout).toContain("NO BASELINE");
  expect(first.stderr).toContain("not posted to the webhook: it answered 500");
  await Promise.all(report().runs.map(({ runId }) => sidetone(["runs", "accept", runId])));

  Object.assign(agent, { broken: "late parcels", calls: new Set() });
  const args = ["qualify", "--hypothesis", "Shorter prompt", "--link", "https://ci.example/7/"];
  const second = await sidetone(args, env);
  const { runs } = report();
  const link = `report-2.html#call=${runs[1].rulings[0].callIds[0]}`;
  expect([second.code, runs[1].report.comparison.hypothesis]).toEqual([1, "Shorter prompt"]);
  expect(second.stdout).toMatch(/^✗ DO NOT SHIP {2}Status missing/);
  for (const output of [second.stdout, hook.posted[1].text, read("sidetone-report/summary.md")])
    expect(output).toContain(link);
  expect(hook.posted[1]).toMatchObject({ verdict: "do-not-ship", exitCode: 1 });
  expect(read("sidetone-report/junit.xml")).toContain('<failure message="Status missing');
  expect(read("sidetone-report/report-2.html")).toContain("<title>DO NOT SHIP");
  const made = agent.calls.size;
  expect(made).toBeLessThanOrEqual(40);

  const resumed = await sidetone([...args, "--resume"], env);
  expect([resumed.code, agent.calls.size]).toEqual([1, made]);
  const kept = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((each) => each.isFile());
  const everything = [
    ...kept.map((each) => readFileSync(join(each.parentPath, each.name), "latin1")),
    first.stdout,
    first.stderr,
  ];
  expect(everything.join()).not.toContain("s3cret");
});

test("comparing qualified runs again excuses the same known failures, and says so", async () => {
  const { agent, sidetone } = await shop(
    "agents: agent.yaml\npacks: orders.json\nrepeat: 8\ngate:\n  known:\n    - { scenario: late, ticket: T-1, expires: 2999-01-01 }\n",
  );
  await sidetone(["qualify"]);
  await sidetone(["runs", "accept", "latest"]);
  agent.broken = "late orders";
  await sidetone(["qualify"]);

  const { stdout } = await sidetone(["compare", "baseline", "latest"]);

  expect(stdout).toContain("Excused on both sides: late.");
  expect(stdout).not.toContain("Status missing");
});

test("a fault in the last thing that a project names stops it before any call, and so does a dry run", async () => {
  const start = "agents: agent.yaml\npacks: [orders.json, parcels.json]\n";
  const { agent, sidetone, write, path } = await shop(start);
  write("known.yaml", `${start}gate:\n  known:\n    - { scenario: lat, ticket: T-1, expires: 2031-03-14 }`);
  write("budget.yaml", `${start}budget: { calls: 3 }`);
  const results = await Promise.all(
    [["known.yaml"], ["budget.yaml"], ["--dry-run"]].map((args) => sidetone(["qualify", ...args])),
  );
  expect(results).toMatchObject([
    { code: 2, stderr: "known.yaml:5:19: There is no scenario “lat”.\n  Did you mean “late”?\n" },
    { code: 2, stderr: expect.stringContaining("budget.yaml:3:18: The budget is 3 calls, and 4 are planned.") },
    { code: 0, stdout: expect.stringContaining("at most 124 calls") },
  ]);
  expect([agent.calls.size, existsSync(path("sidetone-report"))]).toEqual([0, false]);
});
