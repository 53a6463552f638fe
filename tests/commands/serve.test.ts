import { readdirSync, readFileSync } from "node:fs";
import { getPriority } from "node:os";
import { expect, test } from "vitest";
import { eventually, keptOf, serving, stallingProject, TOKEN } from "../serve.testing.ts";

const CHECK = { kind: "consistency", repeat: 2, pack: "pack", agent: "agent" };

const childrenOf = (pid) => readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8").match(/\d+/g)?.map(Number) ?? [];

test("stopping the service keeps its job's finished calls, and no token or word of a call is logged", async () => {
  const project = await stallingProject();
  const { api, url, child, done } = await serving(project);
  const { id } = await api("/jobs", CHECK);
  const waiting = await api("/jobs", CHECK);
  await eventually(() => project.agent.stalled).toBe(1);
  await eventually(() => api(`/jobs/${id}`)).toMatchObject({ progress: { calls: { done: 1, total: 6 } } });
  const [runId] = (await api(`/jobs/${id}`)).runIds;

  if (process.platform === "linux") {
    const [job] = childrenOf(childrenOf(child.pid)[0]);
    const threads = readdirSync(`/proc/${child.pid}/task`).map((thread) => getPriority(Number(thread)));
    expect([getPriority(job), Math.min(...threads)]).toEqual([getPriority(), Math.min(19, getPriority() + 10)]);
    expect(readFileSync(`/proc/${job}/environ`, "utf8")).not.toContain(TOKEN);
  }
  const second = await project.sidetone(["serve", "--port", url.port]);
  expect([second.code, second.stderr]).toEqual([2, expect.stringMatching(/^Port \d+ is in use.*\n.*--port/)]);

  child.kill("SIGTERM");
  const { code, stdout, stderr } = await done;
  expect([code, await keptOf(project, runId)]).toEqual([143, ["interrupted", "first"]]);
  const cancelled = stderr
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .filter(({ msg }) => msg === "job cancelled");
  expect(cancelled).toMatchObject([{ job: waiting.id }, { job: id, runIds: [runId], level: "info" }]);
  expect(stdout + stderr).not.toMatch(new RegExp(`${TOKEN}|shipped|Where is it`));
});

test("when a service is killed its job still hangs up, and another service carries on with the line", async () => {
  const project = await stallingProject();
  const [one, two] = await Promise.all([serving(project), serving(project)]);
  const { id } = await one.api("/jobs", CHECK);
  await eventually(() => project.agent.stalled).toBe(1);
  await eventually(async () => (await two.api(`/jobs/${id}`)).runIds).toHaveLength(1);
  const next = await two.api("/jobs", CHECK);
  expect(next.status).toBe("queued");

  project.agent.stalls = false;
  one.child.kill("SIGKILL");
  await eventually(() => two.api(`/jobs/${next.id}`)).toMatchObject({
    status: "finished",
    exitCode: 0,
    message: "6 of 6 calls passed.",
  });
  const { status, message, runIds } = await two.api(`/jobs/${id}`);
  expect([status, message]).toEqual(["failed", expect.stringContaining("The service stopped")]);
  expect(await keptOf(project, runIds[0])).toEqual(["interrupted", "first"]);
});

test("a bad project is bad input, with its line", async () => {
  const { sidetone } = await stallingProject("schedules:\n  nightly: { run: qualify, cron: 2am }");
  expect(await sidetone(["serve", "--port", "0"])).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringMatching(/^sidetone.yaml:5:\d+: “2am”/),
  });
});
