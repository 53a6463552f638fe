// Real Valkey, real workers and a real coordinator, each of which is killed in mid-run.
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { freePort } from "../../app/free-port.ts";
import { chatAgent } from "../chat-agent.testing.ts";
import { storedRuns } from "../kills.testing.ts";
import { project, troubles } from "../sidetone.testing.ts";
import { startValkey, startWorker, until, useTool } from "../workers.testing.ts";

const PACK = {
  name: "shop",
  world: { tools: { note: { returns: { ok: true } } } },
  requirements: {
    notes: { expect: "It is noted", general: true, calls: "note" },
    helps: { expect: "The caller is helped", general: true, says: "done" },
  },
  scenarios: [{ id: "help", caller: { script: ["Help me."] } }],
};
const LIMIT = 4;

/** An agent that can keep calls waiting on the line, and that counts those it has. */
async function shop() {
  const listen = `127.0.0.1:${await freePort()}`;
  const line = { dialled: [], live: 0, most: 0, waiting: [], isHolding: false };
  const text = await chatAgent(async (said, callId, response) => {
    if (said.length === 1) {
      line.dialled.push(callId);
      return { text: "How can I help?" };
    }
    line.most = Math.max(line.most, ++line.live);
    response.on("close", () => line.live--);
    if (line.isHolding) await new Promise((resolve) => line.waiting.push(resolve));
    else await sleep(100);
    if (!response.closed) await useTool(listen, "note", { callId }, callId);
    return { text: "It is done." };
  });
  /** Waits until this many calls are on the line, and gives the way to answer them. Later calls are not held. */
  async function hold(calls) {
    line.isHolding = true;
    await until(() => line.waiting.length >= calls);
    line.isHolding = false;
    const held = line.waiting.splice(0);
    return () => {
      for (const answer of held) answer();
    };
  }
  const agent = { name: "shop", world: { listen, identifiesCalls: true }, channels: { text } };
  const own = project({ "pack.yaml": PACK, "agent.yaml": agent });
  const args = ["run", "pack.yaml", "--agent", "agent.yaml", "--json", "report.json", "--resume"];
  const start = ({ url }, repeat, limit) =>
    own.start([...args, `--repeat=${repeat}`, `--concurrency=${limit}`, `--queue=${url}`]);
  const stored = () => storedRuns(own.path(".sidetone"));
  return { line, hold, start, stored, report: () => JSON.parse(own.read("report.json")) };
}

const verdictsIn = ({ output }) => output.stderr.match(/^. +\d+\/\d+ /gm)?.length ?? 0;
const reasonsIn = ({ calls }) =>
  calls.flatMap(({ attempts }) => attempts.slice(0, -1).map(({ assessment }) => assessment.reason));

test("with a worker, the coordinator and the queue each killed in mid-run, every call ends with exactly one verdict", async () => {
  const CALLS = 100;
  const valkey = await startValkey();
  const { line, hold, start, stored, report } = await shop();
  const flags = ["--concurrency", "3"];
  const [first] = await Promise.all(["one", "two"].map((name) => startWorker(valkey, name, { flags })));
  let coordinator = start(valkey, CALLS, LIMIT);
  const moreVerdicts = (calls) => {
    const before = verdictsIn(coordinator);
    return until(() => verdictsIn(coordinator) >= before + calls);
  };

  await moreVerdicts(LIMIT);
  let answer = await hold(LIMIT);
  first.child.kill("SIGKILL");
  // The places of the lost calls stay taken, and the rest would use up the run meanwhile.
  await until(() => coordinator.output.stderr.includes("The worker one was not heard"));
  answer();
  await startWorker(valkey, "three", { flags });
  await moreVerdicts(LIMIT);

  // These calls are never answered: only their workers can end them.
  await hold(LIMIT);
  coordinator.child.kill("SIGKILL");
  const killed = await coordinator.done;
  const [atKill] = stored();
  coordinator = start(valkey, CALLS, LIMIT);
  await moreVerdicts(2 * LIMIT);

  for (const losingData of [false, true]) {
    answer = await hold(LIMIT);
    await valkey.kill({ losingData });
    answer();
    await sleep(3500);
    await valkey.start();
    await moreVerdicts(2 * LIMIT);
  }

  const { code, stderr } = await coordinator.done;
  expect([killed.code, code, troubles(report())], stderr).toEqual([null, 0, []]);
  const [result, ...others] = stored();
  expect([others, result.run.id, result.calls.length]).toEqual([[], atKill.run.id, CALLS]);
  const finished = atKill.calls.filter(({ attempts }) => attempts.at(-1)?.assessment.verdict === "passed");
  expect(result.calls).toEqual(expect.arrayContaining(finished));
  expect(finished.length + verdictsIn(coordinator)).toBe(CALLS);
  const known = [];
  for (const { id, attempts, interruptions = [] } of result.calls) {
    const told = ({ attempt }) => (attempt > 1 ? `${id}-${attempt}` : id);
    const { log } = attempts.at(-1);
    const outcomes = attempts.map(({ assessment }) => assessment.cause ?? assessment.verdict);
    expect(outcomes).toEqual([...attempts.slice(1).map(() => "rig"), "passed"]);
    expect(log.events.filter(({ type }) => type === "tool")).toMatchObject([{ args: { callId: told(log) } }]);
    known.push(...attempts.map(({ log }) => told(log)), ...interruptions.map(told));
  }
  expect(line.dialled.filter((id) => !known.includes(id))).toEqual([]);
  expect(new Set(line.dialled).size).toBe(line.dialled.length);
  expect(line.most).toBe(LIMIT);

  const lost = report().calls.filter(({ workers }) => workers.length > 1 && workers[0].name === "one");
  expect(lost.length).toBeGreaterThan(0);
  expect(result.calls.flatMap(({ interruptions = [] }) => interruptions)).toHaveLength(LIMIT);
  expect(reasonsIn(result).length).toBeGreaterThanOrEqual(lost.length + 2 * LIMIT);
  expect((await valkey.lives()).filter(({ leftMs }) => leftMs === -1)).toEqual([]);
});

test("a worker that was taken for dead comes back with its call, which is not counted again", async () => {
  const valkey = await startValkey();
  const { hold, start, stored, report } = await shop();
  const flags = ["--concurrency", "1"];
  const [sleeper] = await Promise.all(["sleeper", "other"].map((name) => startWorker(valkey, name, { flags })));
  const coordinator = start(valkey, 2, 2);

  const answer = await hold(2);
  sleeper.child.kill("SIGSTOP");
  answer();
  const answerRetry = await hold(1);
  sleeper.child.kill("SIGCONT");
  await until(() => coordinator.output.stderr.includes("The worker sleeper has joined."));
  answerRetry();

  expect((await coordinator.done).code).toBe(0);
  const holders = report().calls.map(({ workers }) => workers.map(({ name }) => name).join());
  expect(holders.sort()).toEqual(["other", "sleeper,other"]);
  expect(reasonsIn(stored()[0])).toEqual([expect.stringContaining("The worker sleeper was not heard for 10 s.")]);
});

test("SIGTERM drains a worker, Ctrl-C hangs up a run's calls, and a run that has no worker left stops", async () => {
  const valkey = await startValkey();
  const { hold, start, report, line } = await shop();
  const worker = await startWorker(valkey, "only");
  let coordinator = start(valkey, 4, 2);
  await hold(2);
  coordinator.child.kill("SIGINT");
  expect((await coordinator.done).code).toBe(130);
  expect(report().calls.flatMap(({ workers }) => workers)).toMatchObject([{ name: "only" }, { name: "only" }]);
  await until(() => line.live === 0);

  coordinator = start(valkey, 4, 2);
  const answer = await hold(2);
  worker.child.kill("SIGTERM");
  await until(() => worker.output.stderr.includes("draining"));
  answer();
  expect((await worker.done).code).toBe(143);

  const { code, stderr } = await coordinator.done;
  expect([code, stderr.match(/passed help/g).length, line.dialled.length]).toEqual([3, 2, 4]);
  expect(stderr).toMatch(/Every worker has gone.*\n.*add --resume/);
});
