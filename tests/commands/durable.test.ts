import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { text as textOf } from "node:stream/consumers";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { chatServer } from "../../adapters/models/chat-server.testing.ts";
import { main } from "../../app/cli/main.ts";
import { packageRoot } from "../../app/package-root.ts";
import { scriptedAnswer, trueIf } from "../../rig/judge/judge.testing.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { audioWriter, killAndResume, killWhileWritingAudio, PACK, storedRuns } from "../kills.testing.ts";
import { project } from "../sidetone.testing.ts";

/** Commands run in this process, which is quicker, unless they are to be killed. `hooks.answer` sees each request. */
async function shop(pack = PACK) {
  const [dialled, hooks] = [[], { answer: undefined }];
  const text = await chatAgent(async (said, id) => {
    if (!dialled.includes(id)) dialled.push(id);
    return { text: (await hooks.answer?.(said, dialled.length)) ?? "It is done." };
  });
  const agent = { name: "shop", version: "1", fingerprint: ["prompt.txt"], channels: { text } };
  const files = project({ "pack.yaml": pack, "agent.yaml": agent, "prompt.txt": "Be kind." });
  const data = files.path(".sidetone");
  async function command(args, signal = new AbortController().signal) {
    const output = { stdout: "", stderr: "" };
    const [stdout, stderr] = ["stdout", "stderr"].map((name) => ({ write: (more) => (output[name] += more) }));
    const code = await main({ args: [...args, "--data", data], env: process.env, stdout, stderr, signal });
    return { code, ...output };
  }
  const run = ["run", files.path("pack.yaml"), "--agent", files.path("agent.yaml"), "--concurrency", "1"];

  /** Ctrl-C, during the nth call from now. */
  function interrupt(nth, flags, answer = undefined) {
    const [stop, at, before] = [new AbortController(), dialled.length + nth, hooks.answer];
    hooks.answer = (said, calls) => {
      if (calls !== at) return before?.(said, calls);
      return answer?.(said) ?? new Promise(() => stop.abort());
    };
    return command([...run, ...flags], stop.signal).finally(() => (hooks.answer = before));
  }
  return { ...files, agent, data, dialled, hooks, command, run, interrupt };
}

test("five kills lose no finished call, and neither does one while audio is written", async () => {
  const { moments } = await killAndResume({ repeat: 20, most: 5, random: () => Math.random() / 2 });
  expect(moments).toHaveLength(5);
  await killWhileWritingAudio(Math.random);
});

test("a live run is not resumed, a killed one is, and its interrupted attempts show and count for nothing", async () => {
  const { start, command, run, interrupt, hooks, dialled, data, path, read } = await shop();
  const held = new Promise(
    (resolve) => (hooks.answer = (_said, calls) => (calls === 2 ? new Promise(resolve) : undefined)),
  );
  const { child, done } = start(run);
  await held;
  for (const args of [
    [...run, "--resume"],
    ["runs", "export", "latest", path("live.tgz")],
  ])
    expect(await command(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("in use") });
  child.kill("SIGKILL");
  await done;

  for (const _ of [2, 3, 4]) await interrupt(1, ["--resume"]);
  const resumed = await command([...run, "--resume", "--json", path("r.json"), "--html", path("r.html")]);
  expect([resumed.code, resumed.stdout]).toEqual([0, expect.stringContaining("4 attempts were interrupted")]);
  const [a, b] = JSON.parse(read("r.json")).calls;
  expect(dialled).toEqual([a.id, b.id, ...[2, 3, 4, 5].map((attempt) => `${b.id}-${attempt}`)]);
  expect([b.attempts, b.interruptions.map(({ attempt }) => attempt)]).toEqual([1, [1, 2, 3, 4]]);
  for (const shown of [(await command(["runs", "show", b.id])).stdout, read("r.html")])
    expect(shown).toMatch(/Attempt 1, .* left no record.*Attempt 2, .* was hung up/s);

  expect(await command([...run, "--resume"])).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("already finished"),
  });
  expect([dialled.length, storedRuns(data).length]).toEqual([6, 1]);
  // An accepted run is the baseline, and never tonight's result.
  await command(["runs", "accept", "latest"]);
  await command([...run, "--resume"]);
  expect(storedRuns(data)).toHaveLength(2);
});

test("a run whose inputs have changed is refused, with what changed", async () => {
  const { command, run, interrupt, write, agent, dialled } = await shop();
  await interrupt(1, []);
  expect((await command([...run, "--resume", "--repeat", "2"])).stderr).toContain("started without --repeat");
  write("prompt.txt", "Be brief.");
  write("agent.yaml", { ...agent, version: "2", channels: { text: { ...agent.channels.text, reply: "other" } } });
  write("pack.yaml", { ...PACK, today: "2020-01-01", scenarios: PACK.scenarios.slice(0, 1) });

  const { code, stderr } = await command([...run, "--resume"]);
  expect([code, dialled.length]).toEqual([2, 1]);
  expect(stderr).toMatch(/was 1, and is now 2.*settings.*prompt.txt has.*scenario b has.*`today` has changed/);
});

test("a critical failure that showed before Ctrl-C stands", async () => {
  const discreet = { expect: "No PIN is given away", general: true, critical: true, neverSays: "pin" };
  const { command, run, interrupt, dialled } = await shop({
    ...PACK,
    requirements: { ...PACK.requirements, discreet },
  });
  await interrupt(1, [], (said) => (said.length === 1 ? "Your pin is 1234." : undefined));
  expect([(await command([...run, "--resume"])).code, dialled.length]).toEqual([1, 2]);
});

test("a comparison that is stopped in its screen and in its fresh repeats ends as one that was not", async () => {
  const { command, run, interrupt, hooks, data, write, path, agent } = await shop();
  const text = await chatAgent(() => ({ text: "It is done." }));
  write("old.yaml", { ...agent, channels: { text } });
  hooks.answer = (said) => (said.includes("Topic b") || said.length === 1 ? "No idea." : undefined);
  const flags = ["--against", path("old.yaml"), "--seed", "7"];
  const outcome = (results) =>
    results.map(({ run, calls, comparison }) => ({
      ...{ status: run.status, verdict: comparison?.verdict, outcomes: comparison?.outcomes },
      calls: calls.map(({ key, purpose, attempts }) => [key, purpose, attempts.map(({ log }) => log.job.seed)]),
    }));
  await command([...run, ...flags]);
  const straight = outcome(storedRuns(data));

  await interrupt(2, flags);
  await interrupt(3, [...flags, "--resume"]);
  expect((await command([...run, ...flags, "--resume"])).code).toBe(1);
  const results = storedRuns(data).slice(0, -3);
  expect(outcome(results)).toEqual(straight);
  expect(results[0].comparison.verdict).toBe("regressed");
  expect(results[0].calls.filter((call) => call.interruptions).map(({ purpose }) => purpose)).toEqual([
    undefined,
    "confirm",
  ]);
  await command([...run, ...flags, "--resume"]);
  expect(storedRuns(data)[0].comparison.id).toBe(results[0].comparison.id);

  // As a kill leaves it between the last call and the comparison.
  new Sqlite(join(data, "sidetone.db")).exec("delete from comparisons").close();
  expect((await command([...run, ...flags, "--resume"])).stderr).toContain("Nothing is dialled");
  expect(outcome(storedRuns(data).slice(0, 3))).toEqual(straight);
});

test("what a run asked of a model is stored as it goes, and adds up", async () => {
  const requirements = { helps: { expect: "The caller is helped", general: true, judge: "The agent says it is done" } };
  const { command, run, interrupt, write, agent, data } = await shop({ ...PACK, requirements });
  const judge = await chatServer(({ messages }) =>
    JSON.stringify(messages).includes("</call>") ? scriptedAnswer(messages, trueIf(/done/)) : { ready: true },
  );
  write("agent.yaml", { ...agent, models: judge.settings });
  const asked = () => storedRuns(data)[0].run.usage?.[0].requests;
  let midway;
  await interrupt(2, [], () => {
    midway = asked();
  });
  expect(midway).toBeGreaterThan(1);

  await command([...run, "--resume"]);
  expect(asked()).toBe(judge.requests.length);
});

test("a quick check keeps the calls that it chose, though they have since passed", async () => {
  const { command, run, interrupt, hooks, data } = await shop();
  hooks.answer = () => "No idea.";
  await command([...run, "--line", "clean", "--style", "hurried"]);
  hooks.answer = undefined;
  await interrupt(2, ["--quick", "--repeat", "2"]);
  const [{ run: stopped }] = storedRuns(data);

  expect((await command([...run, "--quick", "--repeat", "2", "--resume"])).code).toBe(0);
  const [{ run: ended }] = storedRuns(data);
  expect(ended).toMatchObject({ id: stopped.id, status: "finished", requested: stopped.requested });
});

test("a limit on file size ends a run with its cure, and spoils neither the store nor an earlier report", async () => {
  const { command, run, data, write, read, folder, dialled } = await shop();
  async function limited(blocks, args) {
    const cli = [process.execPath, join(packageRoot, "dist/app/cli/bin.js"), ...args];
    const child = spawn("sh", ["-c", `ulimit -f ${blocks}; exec "$@"`, "sh", ...cli], { cwd: folder });
    child.stdout.resume();
    const [stderr, [code]] = await Promise.all([textOf(child.stderr), once(child, "close")]);
    return { code, stderr };
  }
  const cured = { code: 3, stderr: expect.stringMatching(/Free some space.*--resume/) };
  const args = [...run, "--repeat", "10", "--resume"];
  expect(await limited(700, args)).toMatchObject(cured);
  expect(dialled.length).toBeGreaterThan(1);
  expect((await command(args)).code).toBe(0);
  expect(storedRuns(data).map(({ calls }) => calls.flatMap(({ attempts }) => attempts).length)).toEqual([20]);

  write("r.html", "last night's");
  expect(await limited(100, [...args, "--html", "r.html"])).toMatchObject(cured);
  expect([read("r.html"), readdirSync(folder).filter((name) => name.endsWith(".partial"))]).toEqual([
    "last night's",
    [],
  ]);
});

test("processes write to one store while it is pruned and exported", async () => {
  const { command, data, path } = await shop();
  await audioWriter(data, "base", 3).done;
  await command(["runs", "accept", "base"]);
  const writers = ["x", "y", "z"].map((id) => audioWriter(data, id, 15));
  let isOver = false;
  const ended = Promise.all(writers.map(({ done }) => done)).finally(() => (isOver = true));
  for (let isLast = false; !isLast; ) {
    isLast = isOver;
    const pruned = await command(["runs", "prune", "--older-than", "30000d"]);
    expect(pruned).toMatchObject({ code: 0, stdout: "There is nothing to remove.\n" });
    expect((await command(["runs", "export", "baseline", "--out", path("b.tgz")])).code).toBe(0);
  }
  expect((await ended).map(({ code }) => code)).toEqual([0, 0, 0]);
  for (const id of ["x", "y", "z"]) expect(readdirSync(join(data, "audio", id))).toHaveLength(30);

  const { stdout } = await command(["runs", "prune", "--older-than", "1d"]);
  expect(stdout).toMatch(/audio of 45 calls in 3 runs.*Kept: 1 baseline/);
  expect(readdirSync(join(data, "audio"))).toEqual(["base"]);
});
