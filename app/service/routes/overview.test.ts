import { describe, expect, test } from "vitest";
import { REQUIREMENTS, turnsOf } from "../../../reports/views/results.testing.ts";
import { calls } from "../../../rig/compare/runs.testing.ts";
import { scratchService } from "../service.testing.ts";
import { deskOf, onDay, pack } from "./runs.testing.ts";

/** The first run is the baseline. */
async function since(baseline, ...later) {
  const desk = await deskOf(baseline, ...later);
  await desk.accept(baseline.run.id);
  return (await desk.get("/overview")).body;
}
const viewOf = async (...results) => (await (await deskOf(...results)).get("/overview")).body.view;
const texts = ({ steps }) => steps.map(({ text }) => text).join("\n");
const onlyS0 = (day, made) => onDay(day, made, { otherScenarios: ["s1"] });

test("an empty store, and one with only imports or sweeps, claims nothing", async () => {
  const { get, keep } = await deskOf();
  const nothing = { subjects: [], subject: null, latestRunId: null, baselineRunId: null, change: null, problems: [] };
  expect((await get("/overview")).body).toEqual({ ...nothing, runningRunIds: [] });
  await keep(onDay(1, pack(1, { s0: 1 }), { origin: "imported" }));
  expect((await get("/overview")).body).toMatchObject(nothing);
  await keep(onDay(2, pack(1, { s0: 1 }), { liveBaseline: true }));
  expect((await get("/overview")).body).toMatchObject({ subject: { agent: "shop" }, latestRunId: null, problems: [] });
  expect((await get("/overview?agent=other")).status).toBe(404);
});

test("a newer import of the same pack and agent moves nothing", async () => {
  const { get, keep } = await deskOf(onDay(1, pack(2)));
  const before = await get("/overview");
  await keep(onDay(2, pack(2, { s0: 2 }), { origin: "imported" }));
  expect(await get("/overview")).toEqual(before);
});

test("it follows a new run, a new baseline and the passing of time", async () => {
  let today = 2;
  const { get, post, keep } = scratchService({ now: () => new Date(Date.UTC(2031, 2, today)) });
  const view = async () => (await get("/overview")).body.view;
  await keep(onDay(1, pack(1)));
  expect(texts(await view())).not.toContain("days ago");
  today = 20;
  expect(texts(await view())).toContain("days ago");
  await post("/runs/run-1/accept");
  expect((await view()).baseline.id).toBe("run-1");
  await keep(onDay(19, pack(1)));
  expect((await view()).latest.id).toBe("run-19");
});

describe("against the baseline", () => {
  test("a break leads to its turn, and to a baseline's call that passed in the same cell", async () => {
    const [baseline, candidate] = [onDay(10, pack(10)), onDay(11, pack(10, { s1: 10 }))];
    const { change, view } = await since(baseline, candidate);
    const idsIn = ({ calls }) => calls.filter(({ key }) => key.scenario === "s1").map(({ id }) => id);
    expect([change, view.better, view.worse.length]).toEqual(["regressed", [], 1]);
    const [{ turn, callId, pair }] = view.worse;
    expect([turn, pair.candidate]).toEqual([2, callId]);
    expect(idsIn(candidate)).toContain(pair.candidate);
    expect(idsIn(baseline)).toContain(pair.baseline);
    expect(view.steps[0].link.href).toMatch(/^\/calls\/call\d+#turn=2$/);
  });

  test.each([
    ["a fall", { s0: 1 }, { s0: 2 }],
    ["a rise", { s0: 2 }, { s0: 1 }],
  ])("%s that chance explains is neither better nor worse", async (_, before, after) => {
    const { change, view } = await since(onDay(10, pack(3, before)), onDay(11, pack(3, after)));
    expect([change, view.better, view.worse, view.problems[0].isNew]).toEqual(["uncertain", [], [], false]);
    expect(texts(view)).toContain("Settle the comparison");
    expect(view.steps.some(({ accepts }) => accepts)).toBe(false);
  });

  test("a real gain is offered as the baseline, but not from a run that left out a channel", async () => {
    const gain = (more) => since(onDay(10, pack(10, { s0: 10 })), onDay(11, pack(10), more));
    const { change, view } = await gain();
    expect([change, view.better.length, view.steps.at(-1).accepts]).toEqual(["improved", 1, true]);
    const { view: partial } = await gain({ unselectedChannels: ["sip"] });
    expect(partial.steps.some(({ accepts }) => accepts)).toBe(false);
    expect(texts(partial)).toContain("left out some scenarios or channels");
  });

  test("a gain is neither green nor offered as the baseline while calls fail that the baseline never made", async () => {
    const wider = (failing) => onDay(11, [...pack(10), ...calls(3, failing, { scenario: "s0", style: "hurried" })]);
    const { change, view } = await since(onDay(10, pack(10, { s0: 10 })), wider(2));
    expect([change, view.comparison.mark]).toEqual(["improved", "inconclusive"]);
    expect(view.comparison.headline).toContain("but 2 other calls failed");
    expect(view.steps.some(({ accepts }) => accepts)).toBe(false);
    expect((await since(onDay(10, pack(10, { s0: 10 })), wider(0))).view.comparison.mark).toBe("passed");
  });

  test("across a change of method nothing is said to have moved", async () => {
    const { change, view } = await since(onDay(10, pack(10, { s0: 10 })), onDay(11, pack(10), { method: 2 }));
    expect([change, view.better]).toEqual(["not-comparable", []]);
  });

  test("slower replies are worse although every call passed", async () => {
    const slow = pack(10, {}, { turns: turnsOf(undefined, 2500) });
    const { view } = await since(onDay(10, pack(10)), onDay(11, slow));
    expect([view.latest.conclusion.verdict, view.problems]).toEqual(["passed", []]);
    expect(view.steps[0].text).toMatch(/^Find out why it got worse/);
  });

  test("critical problems come first, then new ones, however many calls the rest have", async () => {
    const old = () => calls(6, 6, { scenario: "s0" });
    const { problems } = await since(
      onDay(10, [...old(), ...calls(2, 0, { scenario: "s1" }), ...calls(2, 0, { scenario: "s2" })]),
      onDay(11, [
        ...old(),
        ...calls(2, 2, { scenario: "s1", requirement: "greets" }),
        ...calls(2, 1, { scenario: "s2", requirement: "verifies-first" }),
      ]),
    );
    expect(problems).toMatchObject([
      { critical: true, isNew: true },
      { title: "Opening greeting missing", critical: false, isNew: true },
      { critical: false, isNew: false },
    ]);
  });

  test("a narrow run that passes hides neither a problem nor a fall, until that cell is called again", async () => {
    const runs = () => [
      onDay(10, pack(10)),
      onDay(11, pack(10, { s1: 10 })),
      onlyS0(12, calls(2, 0, { scenario: "s0" })),
    ];
    const { latestRunId, view } = await since(...runs());
    expect(latestRunId).toBe("run-12");
    expect(view).toMatchObject({ problems: [{ runId: "run-11" }], worse: [{ runId: "run-11" }] });
    expect((await since(...runs(), onDay(13, pack(10)))).view).toMatchObject({ problems: [], worse: [] });
  });
});

test("a call that reached no verdict does not close a problem", async () => {
  const view = await viewOf(onDay(10, pack(1, { s0: 1 })), onDay(11, pack(1, {}, { ending: "unreachable" })));
  expect(view.problems).toMatchObject([{ runId: "run-10" }]);
  expect(texts(view)).toContain("2 calls could not be held");
});

test("a problem shows its disputes, and is not one to fix once all are upheld", async () => {
  const { get, post } = await deskOf(onDay(13, calls(2, 2, { scenario: "s0", requirement: "greets" })));
  const view = async () => (await get("/overview")).body.view;
  const review = async (sent) => (await post("/reviews", { reviewer: "qa", note: "It is said.", ...sent })).body.id;
  const [first, second] = (await view()).problems[0].callIds;
  const disputes = [
    await review({ kind: "dispute", callId: first, requirement: "greets" }),
    await review({ kind: "dispute", callId: second }),
  ];

  await review({ kind: "uphold", disputeId: disputes[0] });
  expect((await view()).problems).toMatchObject([{ disputes: { upheld: 1, open: 1 } }]);
  expect(texts(await view())).toMatch(/^Fix the open problem.*Correct the pack/s);
  await review({ kind: "uphold", disputeId: disputes[1] });
  expect(texts(await view())).toMatch(/^A dispute was upheld/);
  for (const disputeId of disputes) await review({ kind: "reject", disputeId });
  expect((await view()).problems).toMatchObject([{ disputes: { upheld: 0, open: 0 } }]);
});

test("coverage is the pack's, apart from what the run decided", async () => {
  const result = onDay(1, pack(1, {}, { outcomes: { greets: "not-applicable" } }));
  result.run.pack.requirements = [...REQUIREMENTS, { ...REQUIREMENTS[2], id: "refunds", general: false }];
  const view = await viewOf(result);
  expect(view.coverage).toEqual({ requirements: 5, withoutScenarios: ["refunds"], decided: 3 });
  expect(texts(view)).toMatch(/13 days ago.*Accept a run.*Write a scenario for refunds/s);
});

test("the plot leaves out what asked another question, and joins only runs of the same calls", async () => {
  const { trend } = await viewOf(
    onDay(1, pack(2)),
    onDay(2, [...pack(2, { s0: 1 }), ...calls(4, 4, { scenario: "s0", purpose: "confirm", from: 3 })]),
    onlyS0(3, calls(1, 0, { scenario: "s0" })),
    onDay(4, pack(1), { status: "interrupted" }),
    onDay(5, pack(2, {}, { line: "noisy" })),
  );
  expect(trend.points.map(({ id, channels: [own] }) => [id, own.passed, own.requested, own.follows])).toEqual([
    ["run-1", 4, 4, false],
    ["run-2", 3, 4, true],
    ["run-5", 4, 4, false],
  ]);
  expect(trend.note).toMatch(/1 unfinished run and 1 narrower run.*A line breaks/);
});
