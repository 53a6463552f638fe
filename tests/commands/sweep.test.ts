import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { project } from "../sidetone.testing.ts";

const PACK = {
  name: "edge",
  requirements: { leaves: { expect: "The caller hangs up", endedBy: "caller" } },
  scenarios: [{ id: "greets", caller: { script: ["Hello."] }, requires: ["leaves"] }],
};

test.each([
  [["--sweep", "snr=10,loud"], /“loud” is not a signal-to-noise ratio.*\n.*such as snr=20dB/],
  [["--sweep", "snr", "--sweep", "loss"], /varies one thing/],
  [["--sweep", "snr"], /a sweep acts on audio.*\n.*Choose other/],
  [["--sweep", "barge-in"], /No chosen scenario has a barge-in.*\n.*interjections/],
  [["--sweep", "concurrency", "--concurrency", "4"], /sets its own calls at once.*\n.*Leave out --concurrency/],
  [["--sweep", "concurrency", "--baseline"], /A load test has no baseline/],
  [["--sweep", "concurrency=1,2000"], /from 1 to 1000/],
])("%j is refused before dialling", async (flags, message) => {
  const channels = { text: { protocol: "openai-chat", url: `http://127.0.0.1:${await freePort()}/chat` } };
  const { run } = project({ "pack.json": PACK, "agent.yaml": { name: "shop", version: "1", channels } });

  expect(await run("pack.json", flags)).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(message),
    report: undefined,
  });
});

test("a load test finds the level at which an agent with four places turns calls away", async () => {
  let busy = 0;
  const server = createServer(async (_request, response) => {
    if (busy === 4) return void response.writeHead(503).end();
    busy++;
    await sleep(150);
    busy--;
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content: "How can I help?" } }] }));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const channels = { text: { protocol: "openai-chat", url: `http://127.0.0.1:${server.address().port}/chat` } };
  const { run } = project({ "pack.json": PACK, "agent.yaml": { name: "shop", version: "1", channels } });

  const { code, stdout, report } = await run("pack.json", ["--sweep", "concurrency=1,4,16"]);

  const [{ failsFrom, levels }] = report.run.load;
  expect([code, failsFrom, ...levels.map(({ calls }) => calls.length)]).toEqual([1, 16, 2, 8, 32]);
  expect(levels.slice(0, 2)).toMatchObject([
    { passed: 2, live: { peak: 1 } },
    { passed: 8, replyMs: { count: 16 } },
  ]);
  expect(stdout).toMatch(/Load test[\s\S]*Failures rise at 16 calls at once/);
});
