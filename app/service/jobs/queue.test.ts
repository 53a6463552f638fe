import { afterEach, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { projectService } from "./jobs.testing.ts";
import { assertSchedulable, startSchedules } from "./schedules.ts";

const HOUR_MS = 3_600_000;
const QUICK = { kind: "quick" };

beforeEach(() => {
  vi.useFakeTimers({
    now: new Date("2031-03-29T00:30:00Z"),
    toFake: ["Date", "setTimeout", "clearTimeout", "setInterval", "clearInterval"],
  });
});
afterEach(() => vi.useRealTimers());

test("jobs take turns, across two services, and wait for a run that another process is making", () => {
  const one = projectService();
  const two = projectService({ folder: one.folder });
  const release = one.store.claim(["by-hand"]);
  const [a, b, c] = [one, two, one].map(({ queue }) => queue.add(QUICK, []).id);
  const statuses = () => {
    vi.advanceTimersByTime(1000);
    return [a, b, c].map((id) => one.store.jobs.get(id).status).join(" ");
  };
  expect(statuses()).toBe("queued queued queued");
  expect(one.queue.progressOf(a).note).toMatch(/another process/);
  release();
  expect(statuses()).toBe("running queued queued");
  one.started[0].exit(0);
  expect(statuses()).toBe("finished running queued");
  two.started[0].exit(1);
  expect(statuses()).toBe("finished finished running");
});

test("a job is cancelled through any service: at once if it is queued, politely if it runs, and in the end by force", async () => {
  const one = projectService();
  const two = projectService({ folder: one.folder });
  const [running, queued] = [1, 2].map(() => one.queue.add(QUICK, []).id);
  expect((await one.post(`/jobs/${queued}/cancel`)).body.status).toBe("cancelled");
  expect((await two.post(`/jobs/${running}/cancel`)).body).toMatchObject({ status: "running", cancelRequested: true });
  vi.advanceTimersByTime(59_000);
  expect(one.ended).toEqual(["stop"]);
  vi.advanceTimersByTime(2000);
  expect(one.ended).toEqual(["stop", "kill"]);
  one.started[0].exit(null, "SIGKILL");
  expect([one.store.jobs.get(running).status, one.started.length]).toEqual(["cancelled", 1]);
});

test("a crash or a refusal is never taken for a finding, and its message stays out of the log", async () => {
  const { queue, started, get, post, folder, logged } = projectService();
  for (const _ of [1, 2, 3]) queue.add(QUICK, []);
  started[0].hear({ type: "failure", message: `${folder}/agent.yaml:2:1: KEY is not set.` });
  started[0].exit(2);
  started[1].exit(null, "SIGSEGV");
  started[2].hear({ type: "outcome", message: "1 of 2 calls passed." });
  started[2].exit(1);
  expect((await get("/jobs")).body.items.toReversed()).toMatchObject([
    { status: "failed", exitCode: 2, message: "agent.yaml:2:1: KEY is not set." },
    { status: "failed", message: "Its process ended with SIGSEGV." },
    { status: "finished", exitCode: 1, message: "1 of 2 calls passed." },
  ]);
  expect(JSON.stringify(logged)).not.toContain("KEY");
  expect((await post(`/jobs/${started[2].id}/cancel`)).status).toBe(409);
});

describe("schedules", () => {
  function scheduled(schedules, folder = undefined) {
    const service = projectService({ more: `schedules: { ${schedules} }`, folder });
    onTestFinished(startSchedules(service.context));
    return service;
  }

  test("a turn falls due by its time zone's clock, across a change to summer time", async () => {
    const { started, get } = scheduled(
      'nightly: { run: qualify, check: full, cron: "0 3 * * *", timeZone: Europe/London }',
    );
    expect((await get("/schedules")).body.items).toMatchObject([
      { nextAt: "2031-03-29T03:00:00.000Z", description: "At 03:00." },
    ]);
    vi.advanceTimersByTime(2.5 * HOUR_MS - 1000);
    expect(started).toEqual([]);
    vi.advanceTimersByTime(1000);
    expect(started[0].args).toEqual(["qualify", "--data=data", "--full", "--", "sidetone.yaml"]);
    started[0].hear({ type: "outcome", verdict: "ship", message: "Every rule holds." });
    started[0].exit(0);
    expect((await get("/schedules")).body.items).toMatchObject([
      { nextAt: "2031-03-30T02:00:00.000Z", last: { status: "finished", verdict: "ship" }, skipped: 0 },
    ]);
  });

  test("two services take each turn once, and one that would overlap is skipped, logged and shown", async () => {
    const schedule = 'often: { run: qualify, cron: "* * * * *" }';
    const one = scheduled(schedule);
    const two = scheduled(schedule, one.folder);
    const all = (key) => [...one[key], ...two[key]];
    vi.advanceTimersByTime(3 * 60_000);
    expect(all("started")).toHaveLength(1);
    expect(all("logged").filter(({ msg }) => msg === "job skipped")).toMatchObject([
      { schedule: "often" },
      { schedule: "often" },
    ]);
    expect((await two.get("/schedules")).body.items).toMatchObject([
      { current: { status: "running" }, skipped: 2, lastSkippedAt: "2031-03-29T00:33:00.000Z" },
    ]);
    all("started")[0].exit(0);
    vi.advanceTimersByTime(60_000);
    expect(all("started")).toHaveLength(2);
  });

  test("an import that falls due beside a qualification waits for it", () => {
    const { started, project } = scheduled(
      'a: { run: qualify, cron: "31 * * * *" }, b: { run: import, cron: "31 * * * *", folder: -calls, sample: 20, agent: agent.yaml, agentSide: left, outbound: true }',
    );
    vi.advanceTimersByTime(60_000);
    expect(started).toHaveLength(1);
    started[0].exit(0);
    expect(started[1].args.join(" ")).toBe(
      "import --data=data --pack=orders.yaml --sample=20 --agent=agent.yaml --agent-side=left --outbound -- -calls",
    );
    expect(() => assertSchedulable(project)).toThrow(/sidetone.yaml:3:\d+: There is no folder at .*-calls/);
  });
});
