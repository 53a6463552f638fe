import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EventSourceParserStream } from "eventsource-parser/stream";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { openStore } from "../../../adapters/store/sqlite-store.ts";
import { call, turnsOf } from "../../../reports/views/results.testing.ts";
import { Digests } from "../digests/digests.ts";
import { deskOf, onDay, pack } from "./runs.testing.ts";

const ids = ({ body }) => body.items.map(({ id }) => id);

test("runs are listed newest first, filtered and paged, and an import is not among them", async () => {
  const { get, accept } = await deskOf(
    onDay(1, pack(1)),
    onDay(2, pack(1, { s0: 1 })),
    onDay(3, pack(1, {}, { on: "audio" })),
    onDay(4, pack(1), { origin: "imported" }),
  );
  await accept("run-1");
  expect((await get("/runs?limit=2&offset=1")).body).toMatchObject({
    total: 3,
    items: [
      { id: "run-2", verdict: "failed", counts: { passed: 1, failed: 1 }, isBaseline: false },
      { id: "run-1", isBaseline: true },
    ],
  });
  expect(ids(await get("/runs?verdict=passed"))).toEqual(["run-3", "run-1"]);
  expect(ids(await get("/runs?verdict=passed&q=-audio"))).toEqual(["run-1"]);
  expect((await get("/runs?verdict=green")).status).toBe(400);
  for (const path of ["", "/calls", "/events", "/report"]) expect((await get(`/runs/run-4${path}`)).status).toBe(404);
});

test("a run's calls come failures first, each with its turn, under every filter", async () => {
  const { get } = await deskOf(
    onDay(1, [
      call({ id: "fine" }),
      call({ id: "unheard", scenario: "b", outcomes: { greets: "inconclusive" } }),
      call({ id: "rude", on: "sip", outcomes: { greets: "failed" }, turns: turnsOf("Try the penguin.") }),
      call({ id: "leak", scenario: "c", outcomes: { "verifies-first": "failed" } }),
    ]),
  );
  const found = (query) => get(`/runs/run-1/calls?${query}`);
  expect((await found("")).body.items).toMatchObject([
    { id: "leak", critical: true, turn: 2 },
    { id: "rude", turn: 0 },
    { id: "unheard" },
    { id: "fine" },
  ]);
  expect((await found("status=failed&channel=text")).body).toMatchObject({
    items: [{ id: "leak" }],
    byStatus: { failed: 1, inconclusive: 1, passed: 1 },
  });
  for (const query of ["q=PENGUIN", "problem=Opening+greeting+missing", "limit=1&offset=1"])
    expect(ids(await found(query))).toEqual(["rude"]);
});

test("reply times are spread on one scale, and every reply is in a bin", async () => {
  const replying = (on, replyMs, repeat) => call({ on, repeat, turns: turnsOf(undefined, replyMs) });
  const { get } = await deskOf(onDay(1, [replying("text", -20), replying("text", 150, 2), replying("sip", 2050)]));
  const { stepMs, channels } = (await get("/runs/run-1")).body.view.run.replyTimes;
  const filled = ({ bins }) => bins.flatMap((replies, bin) => Array(replies).fill(bin * stepMs));
  expect(channels.map(filled)).toEqual([[0, 100], [2000]]);
});

test("only a finished, simulated run that reached the agent is accepted", async () => {
  const { accept, store } = await deskOf(
    onDay(1, pack(1)),
    onDay(2, pack(1), { status: "interrupted" }),
    onDay(3, pack(1, {}, { ending: "unreachable" })),
    onDay(4, pack(1), { origin: "imported" }),
  );
  expect(await accept("run-1", { note: " Release 4 " })).toMatchObject({
    status: 201,
    body: { weaknesses: [expect.stringContaining("1 call in each cell")] },
  });
  for (const [id, status] of Object.entries({ "run-2": 409, "run-3": 409, "run-4": 404 }))
    expect((await accept(id)).status).toBe(status);
  expect(store.baselineOf("orders", "shop")).toMatchObject({ runId: "run-1", note: "Release 4" });
});

test("a comparison is stored, listed under both runs, and pairs the calls of each changed cell", async () => {
  const [before, after] = [onDay(1, pack(10)), onDay(2, pack(10, { s0: 1, s1: 10 }))];
  const { get, post } = await deskOf(before, after, onDay(3, pack(1), { origin: "imported" }));
  const compare = (more) => post("/comparisons", { baselineRunId: "run-1", candidateRunId: "run-2", ...more });
  const { status, body } = await compare();
  expect([status, body.verdict]).toEqual([201, "regressed"]);
  for (const id of ["run-1", "run-2"]) expect(ids(await get(`/comparisons?run=${id}`))).toEqual([body.id]);
  expect((await get("/runs/run-2")).body.view.run.comparison.id).toBe(body.id);
  const { cells, replyTimes } = (await get(`/comparisons/${body.id}`)).body.view;
  expect(replyTimes.channels).toMatchObject([
    { channel: "text, baseline", count: 20 },
    { channel: "text, candidate", count: 20 },
  ]);
  expect(cells).toMatchObject([
    { change: "regressed", pair: { baseline: before.calls[10].id, candidate: after.calls[10].id } },
    { change: "uncertain", pair: { baseline: before.calls[0].id, candidate: after.calls[0].id } },
  ]);
  expect((await compare({ candidateRunId: "run-1" })).body.verdict).toBe("not-comparable");
  const refused = [{ margin: 90 }, { candidateRunId: "run-3" }];
  expect((await Promise.all(refused.map(compare))).map(({ status }) => status)).toEqual([400, 404]);
});

test("a report is downloaded without this machine's paths", async () => {
  const { request, dataDir } = await deskOf(onDay(1, [call({ on: "audio" })]));
  const text = await (await request("/runs/run-1/report")).text();
  expect(JSON.parse(text).calls[0].recording).toMatch(/^audio\/run-1\//);
  expect(text).not.toContain(dataDir);
});

describe("a run that another process is making", () => {
  async function begin() {
    const desk = await deskOf();
    const { run, calls } = onDay(1, pack(1, { s1: 1 }), { status: "running", endedAt: undefined });
    const writer = openStore(desk.dataDir);
    onTestFinished(() => writer.close());
    const release = writer.claim([run.id]);
    onTestFinished(release);
    writer.startRun(run);
    const finish = ({ attempts: [{ log, hearing, assessment }] }) =>
      writer.addAttempt(run.id, log, hearing, assessment);
    const { body } = await desk.request("/runs/run-1/events");
    const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).getReader();
    const next = async () => JSON.parse((await events.read()).value?.data ?? "null");
    return { ...desk, writer, release, calls, finish, next };
  }

  test("is followed to its end, and has no verdict until then", async () => {
    const { get, post, writer, release, calls, finish, next } = await begin();
    expect(await next()).toMatchObject({ status: "running", requested: 2, finished: 0 });
    await finish(calls[0]);
    expect(await next()).toMatchObject({ status: "running", finished: 1 });
    expect((await get("/runs/run-1")).body.verdict).toBe(null);
    expect((await get("/overview")).body).toMatchObject({ runningRunIds: ["run-1"], latestRunId: null });
    expect((await post("/comparisons", { baselineRunId: "run-1", candidateRunId: "run-1" })).status).toBe(409);

    await finish(calls[1]);
    writer.endRun("run-1", "finished", "2031-03-01T10:01:00.000Z");
    release();
    const rest = [];
    for (let event = await next(); event; event = await next()) rest.push(event);
    expect(rest.at(-1)).toMatchObject({ status: "finished", finished: 2 });
    expect((await get("/runs/run-1")).body.verdict).toBe("failed");
  });

  test("is shown as stopped, and not as passed, once that process is gone", async () => {
    const { get, release, calls, finish, next } = await begin();
    await next();
    await finish(calls[0]);
    release();
    while (await next());
    expect((await get("/runs/run-1")).body).toMatchObject({ status: "stopped", counts: { passed: 1, neverRun: 1 } });
    expect((await get("/runs/run-1")).body.verdict).not.toBe("passed");
  });
});

describe("a run's digest", () => {
  test("outlives a restart and a review, and is made again after a new assessment", async () => {
    const result = onDay(1, [call({ id: "a" })]);
    const { get, post, store, dataDir } = await deskOf(result);
    expect((await get("/runs/run-1")).body.verdict).toBe("passed");
    const loadRun = vi.spyOn(store, "loadRun");
    expect((await post("/reviews", { kind: "agree", callId: "a", reviewer: "qa-1" })).status).toBe(201);
    const restarted = new Digests({ store, dataDir });
    await restarted.read(restarted.head("run-1"), "detail", "rows");
    expect(loadRun).not.toHaveBeenCalled();

    const [{ hearing, assessment }] = call({ outcomes: { greets: "failed" } }).attempts;
    store.addAssessment("a", 1, hearing, assessment);
    expect((await get("/runs/run-1")).body.verdict).toBe("failed");
  });

  test("is made again when its files are cut short", async () => {
    const { get, dataDir } = await deskOf(onDay(1, pack(1)));
    const before = await get("/runs/run-1/calls");
    const folder = join(dataDir, "sidetone.db-digests");
    for (const name of readdirSync(folder)) writeFileSync(join(folder, name), '{"maker');
    expect(await get("/runs/run-1/calls")).toEqual(before);
  });
});
