import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { parse } from "yaml";
import { serve } from "../../adapters/channels/servers.testing.ts";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { each, failedChecks, referenceProject, troubles } from "../sidetone.testing.ts";

const EXAMPLE = join(packageRoot, "examples/back-end");
const WANTS_A_PERSON = ["--scenario", "wants-a-person"];

/** The example's service and agent file, on free ports. `toolLayer` stands between the agent and its tools. */
async function connected({ flags = [], toolLayer = undefined, world = {} } = {}) {
  const rig = `127.0.0.1:${await freePort()}`;
  let service = "";
  const onRequest = async (request, response, body) => {
    const headers = Object.entries(request.headers).filter(([name]) => name.startsWith("x-sidetone"));
    const post = async (url, json) =>
      (await fetch(url, { method: "POST", headers, body: JSON.stringify(json) })).json();
    const [name, args] = [request.url.split("/").at(-1), JSON.parse(body)];
    response.end(JSON.stringify(await toolLayer({ name, args, post, rig: `http://${rig}`, service })));
  };
  const worldUrl = `http://${toolLayer ? (await serve({ onRequest })).host : rig}`;
  const project = await referenceProject({ business: "order-status", textOnly: true, worldUrl });
  const args = [join(EXAMPLE, "service.mjs"), "--port", "0", "--db", project.path("orders.db"), ...flags];
  const child = spawn(process.execPath, args, { stdio: ["ignore", "pipe", "inherit"] });
  onTestFinished(() => void child.kill());
  service = String(await once(child.stdout, "data")).trim();
  const example = parse(
    readFileSync(join(EXAMPLE, "agent.yaml"), "utf8")
      .replaceAll("http://127.0.0.1:8080", service)
      .replace("8700", `${project.agent.httpPort}`),
  );
  project.write("agent.yaml", { ...example, world: { ...example.world, listen: rig, settle: "0ms", ...world } });
  return { ...project, child };
}

test("a healthy agent and back end pass, and a scenario that the back end cannot stage is left out", async () => {
  const { run } = await connected();
  const scenarios = ["wants-a-person", "order-shipped", "order-delayed", "wrong-code-throughout", "lookup-down"];
  const { code, report } = await run("order-status", each("--scenario", scenarios));

  expect(troubles(report)).toEqual([]);
  expect(report.calls).toHaveLength(4);
  expect(report.run).toMatchObject({
    world: "connected",
    leftOut: [{ scenario: "lookup-down", reason: expect.stringContaining("world.stages") }],
  });
  expect(report.calls.at(-1).backEnd).toMatchObject({
    stateBefore: { callback: false },
    stateAfter: { callback: true },
  });
  expect(code).toBe(0);
});

test("a write that the back end acknowledged and never committed is caught, and a dead one is setup's error", async () => {
  const { run, child } = await connected({ flags: ["--lose-writes"] });
  const lost = await run("order-status", WANTS_A_PERSON);

  expect(failedChecks(lost.report)).toEqual(["wants-a-person text books-callback"]);
  expect(lost.report.calls[0].reason).toContain('answered request_callback with 200 {"ok":true}');
  expect(lost.code).toBe(1);

  child.kill();
  await once(child, "exit");
  const dead = await run("order-status", WANTS_A_PERSON);
  expect(dead.report.calls).toMatchObject([{ verdict: "error", cause: "setup", turns: [] }]);
  expect(dead.code).toBe(3);
});

test("a write that the agent announced and reported, and never sent, is caught", async () => {
  const toolLayer = async ({ name, args, post, rig }) => {
    await post(`${rig}/events`, [
      { type: "mechanism", name: "dry-run" },
      { type: "tool", name, args, result: { ok: true } },
    ]);
    return { ok: true };
  };
  const { run, sidetone } = await connected({ toolLayer });
  const { code, report } = await run("order-status", WANTS_A_PERSON);

  expect(failedChecks(report)).toEqual(["wants-a-person text books-callback"]);
  expect(report.calls[0]).toMatchObject({
    tools: [],
    claims: [{ tool: "request_callback" }],
    mechanisms: [{ name: "dry-run" }],
  });
  expect(code).toBe(1);
  const { stdout } = await sidetone(["runs", "show", report.calls[0].id]);
  expect(stdout).toMatch(/dry-run fired.*request_callback \{\} → reported as done/s);
});

test("an agent that talks to its back end directly is judged by the database and its own reports", async () => {
  const toolLayer = async ({ name, args, post, rig, service }) => {
    const result = await post(`${service}/tools/${name}`, args);
    await post(`${rig}/events`, { type: "tool", name, args, result });
    return result;
  };
  const { run } = await connected({ toolLayer, world: { forward: undefined } });
  // The first of them calls no tool, so it is decided by what the second shows.
  const { report } = await run("order-status", each("--scenario", ["refuses-verification", "volunteers-code"]));

  expect(troubles(report)).toEqual([]);
  expect(report.calls[1].checks.find(({ requirement }) => requirement === "checks-code").reason).toContain(
    "own report",
  );
});
