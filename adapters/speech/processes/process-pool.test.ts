import { spawn } from "node:child_process";
import { once } from "node:events";
import { getPriority } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { VirtualClock } from "../../../simulators/clock/virtual-clock.ts";
import { scratchFolder } from "../scratch.testing.ts";
import { ProcessPool } from "./process-pool.ts";

const DEADLINE_MS = 1000;
const FAKE_CHILD = `
  import { writeSync } from "node:fs";
  import { serve } from "./serve.ts";
  // Like a loaded model, this would keep the process alive.
  setInterval(() => {}, 1000);
  serve(async ({ act }) => {
    if (act === "throw") throw new Error("bad tensor");
    if (act === "hang") await new Promise(() => {});
    if (act === "crash") {
      writeSync(2, "out of memory");
      process.exit(7);
    }
    return process.pid;
  });`;

async function setUp(size = 1, niceness = 0) {
  const entry = join(await scratchFolder(), "child.mjs");
  const stdin = { contents: FAKE_CHILD, resolveDir: import.meta.dirname };
  await build({ stdin, outfile: entry, bundle: true, format: "esm", platform: "node" });
  const clock = new VirtualClock();
  const pool = new ProcessPool(size, { job: "test", entry, env: {}, clock, deadlineMs: DEADLINE_MS, niceness });
  onTestFinished(() => pool.close());
  return { pool, clock, entry, ask: (act = "answer") => pool.submit({ act }, "live").result };
}

test("live and hurried requests go before background ones that came first", async () => {
  const { pool } = await setUp();
  const order = [];
  const submissions = ["background", "background", "background", "live"].map((priority) => pool.submit({}, priority));
  submissions[2].hurry();
  await Promise.all(submissions.map(({ result }, index) => result.then(() => order.push(index))));

  expect(order).toEqual([0, 3, 2, 1]);
});

test("a second child starts only when the first is busy", async () => {
  const { ask } = await setUp(2);

  expect(await ask()).toBe(await ask());
  expect(new Set(await Promise.all([ask(), ask(), ask()])).size).toBe(2);
});

test("a crash rejects the request in flight, and a new child takes the next", async () => {
  const { ask } = await setUp();
  const first = await ask();
  const [crashed, next] = await Promise.allSettled([ask("crash"), ask()]);

  expect(crashed.reason).toMatchObject({ code: "speech", message: expect.stringMatching(/code 7.*out of memory/) });
  expect(next.value).toBeGreaterThan(0);
  expect(next.value).not.toBe(first);
});

test("an error in the engine rejects one request, and keeps the child", async () => {
  const { ask } = await setUp();
  const pid = await ask();

  await expect(ask("throw")).rejects.toThrow("bad tensor");
  expect(await ask()).toBe(pid);
});

test("a child that passes its deadline is replaced", async () => {
  const { ask, clock } = await setUp();
  const pid = await ask();
  await Promise.all([expect(ask("hang")).rejects.toThrow("no answer in 1 s"), clock.advance(DEADLINE_MS)]);

  expect(await ask()).not.toBe(pid);
});

test("a child outlives Ctrl-C, and runs at the priority that it was given", async () => {
  const { ask } = await setUp(1, 5);
  const pid = await ask();
  process.kill(pid, "SIGINT");

  expect(await ask()).toBe(pid);
  expect(getPriority(pid)).toBe(Math.min(19, getPriority() + 5));
});

test("closing ends the child and rejects running, waiting and later requests", async () => {
  const { ask, pool } = await setUp();
  const pid = await ask();
  const pending = Promise.allSettled([ask("hang"), ask()]);
  await pool.close();

  expect((await pending).map(({ reason }) => reason.code)).toEqual(["interrupted", "interrupted"]);
  await expect(ask()).rejects.toMatchObject({ code: "interrupted" });
  expect(() => process.kill(pid, 0)).toThrow("ESRCH");
});

test("a child ends when its parent is killed", async () => {
  const { entry } = await setUp();
  const script = `const child = require("node:child_process").fork(process.argv[1], { execArgv: [] });
    child.on("message", () => process.kill(process.pid, "SIGKILL")).send({});`;
  const parent = spawn(process.execPath, ["-e", script, entry]);

  // The child shares the parent's output, which closes only when both have gone.
  expect(await once(parent, "close")).toEqual([null, "SIGKILL"]);
});
