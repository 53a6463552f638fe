import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { spawnReferenceAgent } from "../../app/reference-agent/spawn.ts";

const OPTIONS = {
  host: "127.0.0.1",
  httpPort: 0,
  sipPort: 0,
  worldUrl: "http://127.0.0.1:8701",
  defects: [],
  textOnly: true,
};
const PATIENTLY = { timeout: 60_000 };

function sayHello(port) {
  const body = JSON.stringify({ messages: [{ role: "user", content: "Hello" }] });
  return fetch(`http://127.0.0.1:${port}/v1/chat/completions`, { method: "POST", body }).then(
    (response) => response.text(),
    () => "no answer",
  );
}

test("the agent's process answers, relays its log and stops", async () => {
  const agent = await spawnReferenceAgent(OPTIONS);
  onTestFinished(agent.stop);

  expect(await sayHello(agent.httpPort)).toMatch(/Northwind Retail/);
  await expect.poll(() => agent.log.map((entry) => entry.type), PATIENTLY).toEqual(["answered", "heard", "said"]);
  await agent.stop();
  expect(await sayHello(agent.httpPort)).toBe("no answer");
});

test("a fault in its set-up reaches the parent with its cure", async () => {
  await expect(spawnReferenceAgent({ ...OPTIONS, defects: ["sulks"] })).rejects.toMatchObject({
    code: "bad-input",
    hint: expect.stringContaining("drops-mid-call"),
  });
});

test("it outlasts a Ctrl-C, and ends when its parent is killed", async () => {
  const script = `
    const { spawnReferenceAgent } = await import("${new URL("../../dist/app/reference-agent/spawn.js", import.meta.url)}");
    const agent = await spawnReferenceAgent(${JSON.stringify(OPTIONS)});
    process.on("SIGINT", () => console.log("interrupted"));
    console.log(agent.httpPort);`;
  const parent = spawn(process.execPath, ["--input-type=module", "-e", script], { detached: true });
  onTestFinished(() => void parent.kill("SIGKILL"));
  const port = Number.parseInt(String(await once(parent.stdout, "data")), 10);

  process.kill(-parent.pid, "SIGINT");
  await once(parent.stdout, "data");
  expect(await sayHello(port)).toMatch(/Northwind Retail/);
  parent.kill("SIGKILL");
  await expect.poll(() => sayHello(port), PATIENTLY).toBe("no answer");
});
