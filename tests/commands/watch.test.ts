import { once } from "node:events";
import { appendFileSync, mkdirSync, renameSync } from "node:fs";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { project } from "../sidetone.testing.ts";

const packSaying = (words) => `name: p
requirements:
  greets: { expect: It greets, general: true, says: ${words} }
scenarios: [{ id: a, caller: { script: [Goodbye] } }]
`;

/** An agent that says whatever its prompt file holds. */
async function watchedProject(onRequest = () => {}) {
  const own = project({ "pack.yaml": packSaying("Northwind") });
  mkdirSync(own.path("prompts"));
  own.write("prompts/greeting.txt", "Welcome to Northwind");
  const server = createServer(async (_request, response) => {
    await onRequest(own);
    response.end(JSON.stringify({ choices: [{ message: { content: own.read("prompts/greeting.txt") } }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  own.write("agent.yaml", { name: "a", channels: { text: { url } }, fingerprint: ["."] });
  const watching = own.start(["run", "pack.yaml", "--agent", "agent.yaml", "--json", "report.json", "--watch"]);
  const until = (check) => vi.waitFor(() => check(watching.output), { timeout: 120_000 });
  const idle = (times) => until(({ stderr }) => expect(stderr.match(/^Watching/gm)).toHaveLength(times));
  return { ...own, ...watching, until, idle, run: () => JSON.parse(own.read("report.json")).run };
}

test("each change to the agent's files or the pack reruns with one seed, and a mistake does not end the watch", async () => {
  const { write, path, idle, run, output, child, done } = await watchedProject();
  await idle(1);
  const first = run();
  expect(first.verdict).toBe("passed");
  expect(Object.keys(first.agent.fingerprint)).toEqual(["agent.yaml", "pack.yaml", "prompts/greeting.txt"]);

  write("prompts/greeting.txt", "Welcome to Contoso");
  await idle(2);
  expect(run()).toMatchObject({ verdict: "failed", seed: first.seed });
  expect(run().agent.fingerprint["prompts/greeting.txt"]).not.toBe(first.agent.fingerprint["prompts/greeting.txt"]);

  write("pack.yaml", "name: p\nscenarios: 3\n");
  await idle(3);
  expect(output.stderr).toContain("pack.yaml:2");

  // As an editor saves: beside the file, then over it.
  write(".pack.yaml.new", packSaying("Contoso"));
  renameSync(path(".pack.yaml.new"), path("pack.yaml"));
  await idle(4);
  expect(run().verdict).toBe("passed");
  expect(output.stderr.match(/^Changed: .*/gm)).toEqual([
    "Changed: prompts/greeting.txt",
    "Changed: pack.yaml",
    "Changed: pack.yaml",
  ]);
  child.kill("SIGINT");
  expect((await done).code).toBe(130);
});

test("a file that the agent writes during every call does not dial for ever", async () => {
  let output;
  const restless = () => output.stderr.includes("agent.log changes during every run");
  const watched = await watchedProject(async ({ path }) => {
    appendFileSync(path("agent.log"), "asked\n");
    // Held until the watch has seen the change, which it shows by ending the run or by its remark.
    const changes = output.stderr.split("Changed").length;
    const seen = () => restless() || output.stderr.split("Changed").length > changes;
    await vi.waitUntil(seen, { timeout: 120_000 });
  });
  output = watched.output;
  await watched.idle(1);
  expect(restless()).toBe(true);
  expect(output.stderr.match(/^Changed/gm)).toHaveLength(2);
  expect(watched.run().verdict).toBe("passed");
});
