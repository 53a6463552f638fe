import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../sidetone.testing.ts";

const PACK = {
  name: "prompt",
  requirements: { prompt: { expect: "The caller is not kept waiting", replyWithin: "1s" } },
  scenarios: [{ id: "asks", caller: { script: ["Where is my order?", "Goodbye."] }, requires: ["prompt"] }],
};

test("an agent that answers at once is not blamed for the time that the rig stood still", async () => {
  let requests = 0;
  const server = createServer(async (_request, response) => {
    const isReply = ++requests === 2;
    if (isReply) rig.child.kill("SIGSTOP");
    response.setHeader("content-type", "application/json");
    response.end(JSON.stringify({ choices: [{ message: { role: "assistant", content: "How can I help?" } }] }));
    if (isReply) await sleep(2500).then(() => rig.child.kill("SIGCONT"));
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void server.close());
  await once(server, "listening");
  const channels = { text: { protocol: "openai-chat", url: `http://127.0.0.1:${server.address().port}/chat` } };
  const { start } = project({ "pack.json": PACK, "agent.yaml": { name: "shop", version: "1", channels } });

  const rig = start(["run", "pack.json", "--agent", "agent.yaml"]);

  expect(await rig.done).toMatchObject({ code: 3, stdout: expect.stringMatching(/rig\s+stalled\s+for/) });
});
