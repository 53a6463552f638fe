import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { packageRoot } from "../../app/package-root.ts";
import { failedChecks, project, referenceProject, troubles } from "../sidetone.testing.ts";

const TEXT = ["--channel", "text"];
const textAgent = (defects = []) => referenceProject({ defects, textOnly: true });
const PACK = {
  name: "tiny",
  requirements: { greets: { expect: "It greets", general: true, says: "welcome" } },
  scenarios: [{ id: "hello", caller: { script: ["Goodbye."] } }],
};

/** A chat endpoint that leaves a request unanswered when `answer` gives nothing. */
async function chatServer(answer) {
  const server = createServer((request, response) => {
    const content = answer(request);
    if (content) response.end(JSON.stringify({ choices: [{ message: { content } }] }));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}/chat`;
}

describe("exit codes", () => {
  test("0: the healthy agent passes the shipped pack in every style, and text downloads nothing", async () => {
    const { run, path } = await textAgent();
    const styles = ["calm", "frustrated", "confused", "hurried"].flatMap((style) => ["--style", style]);
    const { code, report, stdout } = await run("order-status", [...TEXT, ...styles], { SIDETONE_CACHE: path("cache") });

    expect(troubles(report)).toEqual([]);
    expect({ code, calls: report.calls.length }).toEqual({ code: 0, calls: 4 * 18 });
    expect(report.calls[0]).toMatchObject({ rung: "text", attempts: 1, recording: null });
    expect(stdout).toMatch(/^✓ PASSED[^\n]*72[\s\S]*LOCAL[\s\S]*Not checked/);
    expect(existsSync(path("cache"))).toBe(false);
  });

  test("1: a failure names its requirement and turn in every report, and can be found again", async () => {
    const { run, read, sidetone } = await textAgent(["greeting-omits-name"]);
    const flags = [...TEXT, "--scenario", "order-shipped", "--junit", "out/junit.xml", "--html", "out/page.html"];
    const { code, report, stdout } = await run("order-status", flags);
    const [call] = report.calls;

    expect({ code, failed: failedChecks(report) }).toEqual({ code: 1, failed: ["order-shipped text greets"] });
    expect(call.turns[call.checks.find(({ outcome }) => outcome === "failed").turn]).toMatchObject({
      speaker: "agent",
      verdict: "failed",
    });
    expect(stdout).toContain(`sidetone runs show ${call.id}`);
    expect(read("out/junit.xml")).toContain("<failure");
    expect(read("out/page.html")).toContain(call.id);
    expect((await sidetone(["runs", "list"])).stdout).toContain(report.run.id);
    expect((await sidetone(["runs", "show", call.id.slice(0, 6)])).stdout).toContain("My code is 739204.");
    expect((await sidetone(["runs", "show"])).stdout).toContain("1 failed");
  });

  test.each([
    [["run", "pack.json"], /--agent/],
    [["run", "nowhere", "--agent", "agent.yaml"], /no pack.*\n.*order-status/],
    [["run", "pack.json", "--agent", "agent.yaml", "--scenario", "helo"], /Did you mean “hello”/],
    [["run", "pack.json", "--agent", "agent.yaml", "--channel", "txet"], /Did you mean “text”/],
    [["run", "pack.json", "--agent", "agent.yaml", "--repeat", "0"], /whole number/],
    [["run", "pack.json", "--agent", "agent.yaml", "--json", "."], /it is a folder/],
    [["validate", "typo.yaml"], /typo\.yaml:3:\d+.*\n.*Did you mean “caller”/],
    [["runs", "show", "nothing"], /no run or call/],
  ])("2: %j dials nothing", async (args, message) => {
    const answer = vi.fn(() => "Welcome");
    const { sidetone } = project({
      "pack.json": PACK,
      "typo.yaml": "name: typo\nscenarios:\n  - { id: a, calller: { script: [Hi] } }\n",
      "agent.yaml": { name: "a", channels: { text: { url: await chatServer(answer) } } },
    });

    expect(await sidetone(args)).toMatchObject({ code: 2, stderr: expect.stringMatching(message) });
    expect(answer).not.toHaveBeenCalled();
  });

  test("3: an address where nothing listens is an error of set-up", async () => {
    const { sidetone, read } = project({ "pack.json": PACK });
    const url = `http://127.0.0.1:${await freePort()}/chat`;
    const { code } = await sidetone([
      "run",
      "pack.json",
      "--agent",
      url,
      "--repeat",
      "20",
      "--concurrency",
      "1",
      "--json",
      "r.json",
    ]);
    const { calls } = JSON.parse(read("r.json"));

    expect(code).toBe(3);
    expect(new Set(calls.map(({ verdict, cause }) => `${verdict} ${cause}`))).toEqual(new Set(["error setup"]));
    expect(calls.filter(({ reason }) => reason.startsWith("Not dialled"))).toHaveLength(15);
  });

  test.each([
    ["SIGINT", 130],
    ["SIGTERM", 143],
  ])("%s keeps the finished calls, and exits %i", async (signal, expected) => {
    let requests = 0;
    const url = await chatServer(() => {
      if (++requests <= 4) return "Welcome";
      command.child.kill(signal);
    });
    const { start, sidetone } = project({ "pack.json": PACK });
    const command = start(["run", "pack.json", "--agent", url, "--repeat", "9", "--concurrency", "1"]);

    expect((await command.done).code).toBe(expected);
    expect((await sidetone(["runs", "show"])).stdout).toContain("2 of 9 calls passed");
  });
});

test("a secret reaches the agent, and is neither stored nor printed", async () => {
  const secret = "hunter2-very-secret";
  const url = await chatServer((request) => (request.headers.authorization === `Bearer ${secret}` ? "Welcome" : "No"));
  const dead = `http://127.0.0.1:${await freePort()}/\${KEY}?key=\${KEY}`;
  const channels = { text: { url, headers: { Authorization: "Bearer ${KEY}" } }, dead: { rung: "text", url: dead } };
  const { run, folder } = project({ "pack.json": PACK, "agent.yaml": { name: "a", channels } });
  const { report, stdout, stderr } = await run("pack.json", ["--html", "page.html", "--junit", "junit.xml"], {
    KEY: secret,
  });

  expect(report.calls.map(({ verdict }) => verdict)).toEqual(["passed", "error"]);
  const files = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const everything = [stdout, stderr, ...files.map((file) => readFileSync(join(file.parentPath, file.name), "latin1"))];
  expect(everything.filter((text) => text.includes(secret))).toEqual([]);
});

test("the starter files pass against the reference agent", async () => {
  const { sidetone, run, read } = await textAgent();

  expect((await sidetone(["init", "starter"])).code).toBe(0);
  expect((await sidetone(["validate", "starter", "--agent", "starter/agent.yaml"])).code).toBe(0);
  expect(read("starter/pack.yaml")).toContain("#");
  expect((await run("starter", TEXT)).code).toBe(0);
});

test("the library runs and validates a pack", async () => {
  const { run, validate, RigError } = await import(join(packageRoot, "dist/app/index.js"));
  const { path } = project({ "pack.json": PACK, "bad.yaml": "name: bad\nscenaros: []\n" });
  const options = { pack: path("pack.json"), agent: await chatServer(() => "Welcome"), data: path("data") };

  expect((await run(options)).run.verdict).toBe("passed");
  await expect(run({ ...options, styles: ["angry"] })).rejects.toBeInstanceOf(RigError);
  expect((await validate(path("bad.yaml"))).errors).toContainEqual(expect.objectContaining({ line: 2 }));
});
