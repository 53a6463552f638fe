import { describe, expect, test } from "vitest";
import { turnsOf } from "../../reports/views/results.testing.ts";
import { calls, run, scenarios } from "../compare/runs.testing.ts";
import { DEFAULT_GATE } from "../model/gate.ts";
import { shareOfBudget } from "../workflows/share-budget.ts";
import { gated, termsOf } from "./gate.testing.ts";
import { applyGate, roundToSettle } from "./gate.ts";

const verdict = (...given) => gated(...given).qualification.verdict;
const troubles = (...given) =>
  gated(...given)
    .qualification.runs[0].rulings.filter(({ outcome }) => outcome !== "passed")
    .map(({ rule, outcome }) => `${rule} ${outcome}`);
const dead = (options = {}) => calls(5, 0, { ending: "unreachable", ...options });
const LAX = { minPassRate: 0, maxInconclusive: 1 };
const waiver = (entry) => ({ ticket: "SHOP-1", expires: "2026-01-05", ...entry });

describe("what is never green, however lax the gate", () => {
  test.each([
    ["a dead route", calls(5), dead()],
    ["two dead routes", dead(), dead()],
    ["a dead route beside a live one, with no baseline", undefined, [...calls(50), ...dead({ on: "sip" })]],
    ["an agent that rejects every call", undefined, calls(5, 0, { ending: "rejected" })],
    ["no calls", undefined, []],
    ["one call that was never made", undefined, [...calls(50), ...calls(1, 0, { unfinished: true, from: 51 })]],
    ["a baseline with nothing in common", calls(20, 0, { scenario: "other" }), calls(20)],
  ])("%s", (_name, before, after) => expect(verdict(before, after, LAX)).toBe("cannot-tell"));

  test("a boundary, a suspect, a run that broke down, and no run", () => {
    expect(verdict(calls(20), calls(20), LAX, { edit: (each) => (each.method = 2) })).toBe("cannot-tell");
    const side = (bad) => scenarios(40, (where, index) => calls(1, index < bad ? 1 : 0, where));
    expect(troubles(side(0), side(1), LAX)).toEqual(["baseline inconclusive"]);
    const good = run("good", calls(5));
    expect(applyGate([good, { run: good.run, trouble: "No model." }], termsOf()).verdict).toBe("cannot-tell");
    expect(applyGate([], termsOf()).verdict).toBe("cannot-tell");
  });

  test("a run in which every call is a known failure", () => {
    const known = [waiver({ scenario: "order-shipped" })];
    expect(troubles(undefined, calls(5, 5), { ...LAX, known })).toEqual(["finished inconclusive"]);
  });
});

describe("the baseline", () => {
  test("when it is missing, a failed call needs a minimum pass rate to be acceptable", () => {
    expect(verdict(undefined, calls(20))).toBe("ship");
    expect(verdict(undefined, calls(20, 1))).toBe("cannot-tell");
    expect(verdict(undefined, calls(20, 1), { minPassRate: 0.9 })).toBe("ship");
    expect(verdict(undefined, calls(20), {}, { baseline: "required" })).toBe("cannot-tell");
    expect(verdict(undefined, calls(20, 1), {}, { baseline: "none" })).toBe("do-not-ship");
  });

  test("the same holds for a new scenario, and for an edited requirement", () => {
    expect(verdict(calls(30), [...calls(30), ...calls(1, 1, { scenario: "new" })])).toBe("cannot-tell");
    const edit = ({ pack }) => (pack.requirements[2].check.side = "agent");
    expect(verdict(calls(30), calls(30, 30), {}, { edit })).toBe("cannot-tell");
  });

  test("a regression gates above the minimum pass rate, and names a call", () => {
    const after = calls(100, 40);
    const [first] = gated(calls(100), after, { minPassRate: 0.5 }).qualification.runs[0].rulings;
    expect(first).toMatchObject({ rule: "baseline", outcome: "failed", rungs: ["text"] });
    expect(first.callIds).toEqual(after.slice(0, 40).map(({ id }) => id));
  });

  test("a small sample holds a release only if calls failed and there is no minimum", () => {
    expect(verdict(calls(3), calls(3))).toBe("ship");
    expect(verdict(calls(10, 3), calls(10, 4))).toBe("cannot-tell");
    expect(verdict(calls(10, 3), calls(10, 4), { minPassRate: 0.6 })).toBe("ship");
    expect(verdict(calls(200, 60), calls(200, 60))).toBe("ship");
  });
});

describe("thresholds", () => {
  test.each([
    [10, 3, "ship"],
    [10, 4, "cannot-tell"],
    [10, 7, "cannot-tell"],
    [10, 8, "do-not-ship"],
    [400, 160, "do-not-ship"],
  ])("of %i calls with a minimum of 70 in 100, %i failures give %s", (of, failing, expected) => {
    expect(verdict(undefined, calls(of, failing), { minPassRate: 0.7 })).toBe(expected);
  });

  test("fresh repeats of suspects count in no rate", () => {
    const repeats = (failing) => calls(40, failing, { purpose: "confirm", from: 11 });
    expect(verdict(undefined, [...calls(10, 1), ...repeats(40)], { minPassRate: 0.9 })).toBe("ship");
    expect(verdict(undefined, [...calls(10, 2), ...repeats(0)], { minPassRate: 0.9 })).toBe("cannot-tell");
  });

  test("errors and inconclusive calls are no passes, and no finding about the agent", () => {
    const made = [
      ...calls(8),
      ...calls(1, 0, { ending: "rig-fault", from: 9 }),
      ...calls(1, 0, { outcomes: { greets: "inconclusive" }, from: 10 }),
    ];
    expect(troubles(undefined, made, { minPassRate: 1 })).toEqual([
      "inconclusive inconclusive",
      "pass-rate inconclusive",
    ]);
    expect(verdict(undefined, made, { maxInconclusive: 0.2 })).toBe("ship");
  });

  test("a percentile needs enough replies, on its own channel, and is not blamed for the rig's lateness", () => {
    const timed = (of, replyMs, options) => calls(of, 0, { turns: turnsOf(undefined, replyMs), ...options });
    const gate = (channel?) => ({ latency: [{ channel, percentile: 95, limitMs: 1000 }] });
    const both = [...timed(20, 1000), ...timed(20, 1500, { on: "sip" })];
    expect(verdict(undefined, timed(19, 500), gate())).toBe("cannot-tell");
    expect(["text", "sip", undefined].map((on) => verdict(undefined, both, gate(on)))).toEqual([
      "ship",
      "do-not-ship",
      "do-not-ship",
    ]);
    expect(verdict(undefined, timed(20, 1500, { lateMs: 600 }), gate())).toBe("cannot-tell");
    const crowded = timed(20, 1500);
    for (const { attempts } of crowded) attempts[0].log.health.host = { busyShare: 1 };
    expect(verdict(undefined, crowded, gate())).toBe("cannot-tell");
  });

  test("an open threshold gets one further round of every cell, within the budget", () => {
    const made = scenarios(4, (where, index) => calls(1, index < 2 ? 1 : 0, where));
    const round = (all, budget) => roundToSettle(run("new", all), termsOf({ minPassRate: 0.9 }), budget);
    expect(round(made, 60).map((each) => each.calls)).toEqual([1, 1, 1, 1]);
    const again = made.map((each) => ({ ...each, purpose: "settle" }));
    expect(verdict(undefined, [...made, ...again], { minPassRate: 0.9 })).toBe("do-not-ship");
    expect([round(made, 3), round(calls(4), 60), round([...calls(4), again[0]], 60)]).toEqual([[], [], []]);
  });
});

describe("critical and known failures", () => {
  const requirement = "verifies-first";
  const critical = () => [...calls(30, 0, { scenario: "other" }), ...calls(1, 1, { requirement })];

  test("a critical failure gates though the baseline has it, and only its own name excuses it", () => {
    const under = (entry) => verdict(critical(), critical(), { ...LAX, known: entry ? [waiver(entry)] : [] });
    expect([under(undefined), under({ scenario: "order-shipped" }), under({ requirement, channel: "sip" })]).toEqual(
      Array(3).fill("do-not-ship"),
    );
    expect([under({ requirement }), under({ requirement, agent: "another" })]).toEqual(["ship", "do-not-ship"]);
  });

  test("a known requirement hides no other failure of the same call", () => {
    const gate = { minPassRate: 1, known: [waiver({ requirement: "greets" })] };
    const made = (failing) => calls(5, failing, { outcomes: { greets: "failed" } });
    expect([verdict(undefined, made(0), gate), verdict(undefined, made(1), gate)]).toEqual(["ship", "do-not-ship"]);
  });

  test("the day after it expires it gates again, though the baseline fails it too", () => {
    const gate = (expires) => ({ ...LAX, known: [waiver({ requirement: "gives-status", expires })] });
    expect(troubles(calls(30, 30), calls(30, 30), gate("2026-01-05"))).toEqual([]);
    expect(troubles(calls(30, 30), calls(30, 30), gate("2026-01-04"))).toEqual(["known failed"]);
    expect(troubles(calls(30), calls(30), gate("2026-01-04"))).toEqual([]);
  });

  test("an exploratory scenario never gates, the holdout does and is told apart, and a quick check is no full pass", () => {
    const marked = (key) =>
      gated(undefined, critical(), DEFAULT_GATE, { edit: ({ pack }) => (pack.scenarios[1][key] = true) }).qualification;
    expect(marked("exploratory").verdict).toBe("ship");
    expect(marked("holdout")).toMatchObject({
      verdict: "do-not-ship",
      runs: [{ notes: ["The holdout alone: 0 of 1 call passed."] }],
    });
    expect(verdict(calls(20), calls(20), {}, { edit: (each) => (each.kind = "quick") })).toBe("quick-pass");
  });
});

test("a budget is shared by size, and never takes a later run's planned calls", () => {
  const [small, large] = [
    { plannedCalls: 10, likelyMs: 1 },
    { plannedCalls: 30, likelyMs: 9 },
  ];
  expect(shareOfBudget({ calls: 80, lengthMs: 1000 }, small, [large])).toEqual({ calls: 20, lengthMs: 100 });
  expect(shareOfBudget({ calls: 40 }, small, [large]).calls).toBe(10);
  expect(shareOfBudget({ calls: 70 }, large, []).calls).toBe(70);
});
