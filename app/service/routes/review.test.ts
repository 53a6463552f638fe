import { expect, test } from "vitest";
import { call, result, turnsOf } from "../../../reports/views/results.testing.ts";
import { scratchService } from "../service.testing.ts";

const failing = (id, requirement = "gives-status", more = {}) =>
  call({ id, outcomes: { [requirement]: "failed" }, ...more });
const onDay = (day, more = {}) => ({ id: `run-${day}`, startedAt: `2026-01-0${day}T10:00:00.000Z`, ...more });

async function desk(...results) {
  const service = scratchService();
  for (const each of results) await service.keep(each);
  const say = (sent) => service.post("/reviews", { reviewer: "qa-1", ...sent });
  return {
    ...service,
    say,
    dispute: async (callId, more) => (await say({ kind: "dispute", callId, note: "It did say so.", ...more })).body.id,
    queued: async (query = "") => (await service.get(`/reviews/queue?${query}`)).body.items.map(({ callId }) => callId),
    stateOf: async (id) => (await service.get("/reviews?kind=dispute")).body.items.find((each) => each.id === id).state,
  };
}

test("a dispute is appended, and ruled on, and the result stays as it was", async () => {
  const { say, get, store, dispute, stateOf } = await desk(result([failing("a")], onDay(1)));
  const { assessment } = store.loadRun("run-1").calls[0].attempts[0];
  const disputeId = await dispute("a", { requirement: "gives-status", reviewer: " qa-2 " });
  expect((await get("/reviews?state=open&run=run-1&requirement=gives-status")).body).toMatchObject({
    total: 1,
    items: [
      { id: disputeId, reviewer: "qa-2", attempt: 1, assessment: 1, current: true, at: "2031-03-14T12:00:00.000Z" },
    ],
  });
  expect((await get("/reviews/summary")).body).toMatchObject({ queued: 0, openDisputes: 1 });

  for (const [kind, reviewer, state] of [
    ["uphold", "qa-1", "upheld"],
    ["reject", "qa-3", "rejected"],
    ["uphold", "qa-1", "upheld"],
  ]) {
    expect((await say({ kind, reviewer, disputeId, note: "I listened." })).status).toBe(201);
    expect(await stateOf(disputeId)).toBe(state);
  }
  expect((await get("/reviews/summary")).body.openDisputes).toBe(0);
  const [attempt] = store.loadRun("run-1").calls[0].attempts;
  expect([attempt.assessment, attempt.reviews.length]).toEqual([assessment, 4]);
});

test("only its own reviewer withdraws a dispute, by agreeing with the same thing later", async () => {
  const { say, dispute, stateOf } = await desk(result([failing("a")]));
  const check = { callId: "a", requirement: "gives-status" };
  await say({ kind: "agree", ...check });
  const id = await dispute("a", check);
  await say({ kind: "agree", ...check, reviewer: "qa-2" });
  await say({ kind: "agree", callId: "a" });
  expect(await stateOf(id)).toBe("open");
  await say({ kind: "agree", ...check, reviewer: "QA-1" });
  expect(await stateOf(id)).toBe("withdrawn");
  expect((await say({ kind: "uphold", disputeId: id, note: "Yes." })).body.message).toContain("withdrawn");
});

test("a review that is sent twice is stored once", async () => {
  const { say, get } = await desk(result([failing("a")]));
  const flag = { kind: "flag", callId: "a", turn: 0, note: "Rude." };
  const [first, second] = await Promise.all([say(flag), say(flag)]);
  expect([first.status, second.status, second.body.id]).toEqual([201, 200, first.body.id]);
  expect((await say({ ...flag, reviewer: "qa-2" })).status).toBe(201);
  expect((await get("/reviews?call=a")).body.total).toBe(2);
});

test.each([
  [{ reviewer: "  " }, "give the reviewer's name"],
  [{ reviewer: "q".repeat(61) }, "at most 60"],
  [{ reviewer: "qa\n1" }, "one line"],
  [{ note: " \n" }, "say why"],
  [{ note: "n".repeat(2001) }, "at most 2000"],
  [{ requirement: "sings" }, "not checked for “sings”"],
  [{ requirment: "greets" }, "requirment"],
  [{ callId: "nope" }, "no assessment of call “nope”"],
  [{ attempt: 1, assessment: 2 }, "no assessment 2 of attempt 1"],
  [{ kind: "flag", turn: 3 }, "no turn 3"],
  [{ kind: "reject", callId: undefined, disputeId: "rev-0" }, "no dispute"],
])("a bad review is refused, and nothing is stored: %#", async (change, message) => {
  const { say, get } = await desk(result([failing("a")]));
  const { status, body } = await say({ kind: "dispute", callId: "a", note: "Wrong.", ...change });
  expect([status, body.message]).toEqual([400, expect.stringContaining(message)]);
  expect((await get("/reviews")).body.total).toBe(0);
});

test("a review is pinned to what was seen, so a call that was assessed again needs another", async () => {
  const { store, say, queued } = await desk(result([failing("a")]));
  const [{ hearing, assessment }] = failing("a", "greets").attempts;
  store.addAssessment("a", 1, hearing, assessment);
  const late = await say({ kind: "agree", callId: "a", attempt: 1, assessment: 1, requirement: "gives-status" });
  expect(late.body).toMatchObject({ current: false, view: { result: { mark: "failed" } } });
  expect(await queued()).toEqual(["a"]);
  expect((await say({ kind: "agree", callId: "a" })).body).toMatchObject({ assessment: 2, current: true });
  expect([await queued(), await queued("reviewed=true")]).toEqual([[], ["a"]]);
});

test("the queue has critical failures first, then new ones, and can be filtered, paged and walked", async () => {
  const { get, queued, say, store } = await desk(
    result([failing("old"), failing("grave", "verifies-first"), call({ id: "fine", scenario: "refund" })], onDay(1)),
    result(
      [
        call({ id: "misheard", on: "sip", turns: turnsOf("Four otters have slipped away.") }),
        call({ id: "unsure", outcomes: { greets: "inconclusive" } }),
        failing("known"),
        failing("fresh", "greets", { scenario: "refund" }),
        call({ id: "broken", ending: "unreachable" }),
      ],
      onDay(2),
    ),
    result([failing("real")], onDay(3, { origin: "imported" })),
  );
  const { body } = await get("/reviews/queue?origin=simulated");
  expect(body.items.map((each) => [each.callId, each.why, each.critical, each.new])).toEqual([
    ["grave", "failed", true, false],
    ["fresh", "failed", false, true],
    ["known", "failed", false, false],
    ["unsure", "inconclusive", false, false],
    ["misheard", "doubtful", false, false],
    ["old", "failed", false, false],
  ]);
  expect(body.counts).toEqual({ failed: 4, inconclusive: 1, doubtful: 1, sample: 0 });
  expect(body.items[4].view).toMatchObject({ turn: 2, reasons: [expect.stringContaining("meant to say")] });
  expect((await get("/reviews/queue?why=failed&limit=2&offset=1")).body).toMatchObject({
    total: 5,
    items: [{ callId: "fresh" }, { callId: "real" }],
  });
  expect(await queued("run=run-1")).toEqual(["grave", "old"]);
  expect(await queued("requirement=greets")).toEqual(["fresh", "unsure", "misheard"]);
  expect(await queued("channel=sip")).toEqual(["misheard"]);
  expect(await queued("origin=imported")).toEqual(["real"]);

  await say({ kind: "agree", callId: "known" });
  expect(await queued("run=run-2&after=known")).toEqual(["unsure", "misheard", "fresh"]);
  expect(await queued("run=run-2&after=unsure")).toEqual(["misheard", "fresh"]);
  store.accept({ runId: "run-2", acceptedAt: "2026-01-04T00:00:00.000Z" });
  expect((await get("/reviews/queue")).body.items.filter((each) => each.new)).toEqual([]);
});

test("within a day, one run's failures come before a later run's doubts", async () => {
  const { queued } = await desk(
    result([failing("earlier")], onDay(1, { agent: { name: "another", version: "1", channels: [] } })),
    result([call({ id: "later", outcomes: { greets: "inconclusive" } })], { startedAt: "2026-01-01T11:00:00.000Z" }),
  );
  expect(await queued()).toEqual(["earlier", "later"]);
});

test("agreement counts what was reviewed, with real calls apart", async () => {
  const judged = failing("j", "greets");
  judged.attempts[0].assessment.checks[0].judged = { model: "judge" };
  const { get, say, dispute } = await desk(
    result([failing("a"), call({ id: "b" }), judged, failing("dropped", "greets", { ending: "dropped" })], onDay(1)),
    result([failing("real")], onDay(2, { origin: "imported" })),
  );
  await say({ kind: "uphold", disputeId: await dispute("a", { requirement: "gives-status" }), note: "Yes." });
  await dispute("j", { requirement: "greets" });
  await dispute("dropped", { requirement: "greets" });
  await say({ kind: "flag", callId: "b", turn: 2, note: "Curt." });
  await say({ kind: "agree", callId: "real" });

  expect((await get("/reviews/agreement")).body).toMatchObject({
    reviewedCalls: 4,
    verdicts: { failures: { upheld: 1, open: 1, settled: 1 } },
    judge: { failures: { open: 1, settled: 0, interval: null } },
    requirements: [{ requirement: "gives-status", failures: { upheld: 1, agreed: 0 } }, {}, {}],
    misses: { turns: 1, calls: 1, passedCalls: 1 },
  });
  expect((await get("/reviews/agreement?origin=imported")).body.checks.failures).toMatchObject({
    agreed: 1,
    upheld: 0,
  });
});

test("a run's reviews are counted afresh, and its objections listed with the upheld first", async () => {
  const { get, say, dispute } = await desk(
    result([failing("a"), failing("b"), failing("c"), failing("d")], onDay(1)),
    result([failing("other")], onDay(2)),
  );
  expect((await get("/runs/run-1/reviews")).body).toEqual({ queued: 4, reviewed: 0, view: {} });
  for (const callId of ["a", "other"]) await dispute(callId);
  await say({ kind: "uphold", disputeId: await dispute("b"), note: "Yes." });
  await say({ kind: "agree", callId: "c" });
  const { queued, view } = (await get("/runs/run-1/reviews")).body;
  expect([queued, view.reviews.headline]).toEqual([1, "3 of 4 calls reviewed · 1 dispute upheld · 1 dispute open"]);
  expect(view.reviews.objections.map(({ callId }) => callId)).toEqual(["b", "a"]);
  expect((await get("/runs/nope/reviews")).status).toBe(404);
});

test("a note on a real call is masked as its transcript is", async () => {
  const { say } = await desk(
    result([failing("a")], onDay(1)),
    result([failing("real")], onDay(2, { origin: "imported" })),
  );
  const note = "At 0:12 it read 4111 1111 1111 1111 back.";
  expect((await say({ kind: "dispute", callId: "a", note })).body).toMatchObject({ origin: "simulated", note });
  expect((await say({ kind: "dispute", callId: "real", note })).body).toMatchObject({
    origin: "imported",
    note: "At 0:12 it read [card number] back.",
  });
});
