import { expect, test } from "vitest";
import { call, result } from "../../../reports/views/results.testing.ts";
import { AGENT, projectService } from "../jobs/jobs.testing.ts";
import { scratchService } from "../service.testing.ts";

const check = (kind, more = {}) => ({ kind, pack: "orders", agent: "agent", ...more });

test("each check is forecast with its own calls, and nothing is started", async () => {
  const { post, started } = projectService();
  const forecast = async (...given) => (await post("/forecasts", check(...given))).body;
  expect(await forecast("quick")).toMatchObject({ calls: 4, isGuess: true, baseline: "missing", chosen: [{}, {}] });
  expect(await forecast("full", { channels: ["text"] })).toMatchObject({
    calls: 12,
    channels: [{ name: "text", calls: 12, local: true }],
  });
  expect((await forecast("consistency")).calls).toBe(20);
  expect((await forecast("consistency", { repeat: 3, scenario: "order-late" })).calls).toBe(6);
  expect(started).toEqual([]);
});

test("a check has the project's settings, and is compared with the baseline once there is one", async () => {
  const { post, started, keep, store } = projectService({
    more: "channels: text\nstyles: hurried\nrate: 20\nmargins: { passRate: 10% }",
  });
  await post("/jobs", check("consistency", { scenario: "order-late" }));
  expect(started[0].args.join(" ")).toBe(
    "run --agent=agent.yaml --data=data --rate=20 --repeat=5 --channel=text --scenario=order-late --style=hurried -- orders.yaml",
  );
  started[0].exit(0);

  const accepted = result([call()]);
  await keep(accepted);
  store.accept({ runId: accepted.run.id, acceptedAt: "2026-01-06T00:00:00.000Z" });
  expect((await post("/forecasts", check("quick"))).body).toMatchObject({
    baseline: "stored",
    baselineRunId: accepted.run.id,
  });
  expect(await post("/jobs", check("full"))).toMatchObject({
    status: 202,
    body: { status: "running", pack: "orders", agent: "shop" },
  });
  expect(started[1].args.join(" ")).toBe(
    "run --agent=agent.yaml --data=data --rate=20 --full --baseline --margin=10 --channel=text -- orders.yaml",
  );
});

test.each([
  [check("quick", { pack: "order-status" }), 404],
  [check("quick", { pack: "orders.yaml" }), 404],
  [check("quick", { agent: "http://127.0.0.1:1/a" }), 404],
  [check("quick", { agent: "--help" }), 404],
  [check("quick", { channels: ["other"] }), 400],
  [check("quick", { channels: [] }), 400],
  [check("quick", { html: "out.html" }), 400],
  [check("quick", { repeat: 3 }), 400],
  [check("consistency", { scenario: "--html=out.html" }), 400],
  [check("consistency", { scenario: "unseen" }), 400],
  [check("consistency", { repeat: 1e6 }), 400],
  [check("qualify"), 400],
])("%j names what the project does not offer, and starts nothing", async (sent, status) => {
  const { post, started } = projectService({ more: "channels: text" });
  expect([(await post("/jobs", sent)).status, started]).toEqual([status, []]);
});

test("a bad agent file is told with its line, and without its folder", async () => {
  const { post, get, write } = projectService();
  write("agent.yaml", AGENT.replace("/a", "/${NOT_SET}"));
  const message = expect.stringMatching(/^agent.yaml:1:\d+: .*NOT_SET/);
  expect(await post("/jobs", check("quick"))).toEqual({ status: 400, body: { message } });
  expect((await get("/agents")).body.items).toEqual([{ id: "agent", channels: [], problem: { message } }]);
});

test("with no project nothing runs, and the line of jobs has a limit", async () => {
  expect(await scratchService().post("/jobs", check("quick"))).toMatchObject({
    status: 409,
    body: { hint: expect.stringContaining("sidetone.yaml") },
  });
  const { post, get, queue } = projectService();
  for (let index = 0; index < 10; index++) queue.add({ kind: "quick" }, []);
  expect((await post("/jobs", check("quick"))).status).toBe(429);
  expect((await get("/jobs?status=active&limit=1")).body).toMatchObject({ total: 10, items: [{ status: "queued" }] });
});

test("a job's events follow it to its end", async () => {
  const { queue, started, request } = projectService();
  const { id } = queue.add({ kind: "quick" }, []);
  const reader = (await request(`/jobs/${id}/events`)).body.pipeThrough(new TextDecoderStream()).getReader();
  const next = async () => JSON.parse((await reader.read()).value.match(/^event: job\ndata: (.*)\n\n$/)[1]);
  expect(await next()).toMatchObject({ status: "running", runIds: [] });
  started[0].hear({ type: "runs", runIds: ["r1"] });
  started[0].hear({ type: "calls", done: 1, total: 4 });
  expect(await next()).toMatchObject({ runIds: ["r1"], progress: { calls: { done: 1, total: 4 } } });
  started[0].exit(0);
  expect(await next()).toMatchObject({ status: "finished", exitCode: 0 });
  expect((await reader.read()).done).toBe(true);
});
