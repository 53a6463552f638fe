import { expect, test } from "vitest";
import { agreementOf } from "./agreement.ts";

const agree = (requirement = null) => ({ kind: "agree", requirement, state: null });
const dispute = (state, requirement = null) => ({ kind: "dispute", requirement, state });

let made = 0;
function reviewed(outcomes, reviews, more = {}) {
  const checks = Object.entries(outcomes).map(([requirement, outcome]) => ({
    ...{ requirement, outcome, judged: requirement === "polite", feedback: requirement === "thanks" },
  }));
  const failed = checks.some(({ outcome, feedback }) => outcome === "failed" && !feedback);
  return { callId: `c${made++}`, pack: "orders", verdict: failed ? "failed" : "passed", checks, reviews, ...more };
}

/** "side stance" for each that was counted. */
const counted = (sides) =>
  ["failures", "passes", "undecided"].flatMap((side) =>
    ["upheld", "open", "rejected", "agreed"].flatMap((stance) => Array(sides[side][stance]).fill(`${side} ${stance}`)),
  );
const byRequirement = (call) =>
  Object.fromEntries(agreementOf([call]).requirements.map((row) => [row.requirement, counted(row).join()]));

test("agreeing with a call confirms only the checks that its verdict rests on", () => {
  const failed = reviewed({ greets: "failed", status: "passed", thanks: "failed" }, [agree()]);
  expect(byRequirement(failed)).toEqual({ greets: "failures agreed" });
  const passed = reviewed({ greets: "passed", status: "not-applicable", thanks: "passed" }, [agree()]);
  expect(byRequirement(passed)).toEqual({ greets: "passes agreed" });
});

test("a dispute of the whole call blames no check, and clears none", () => {
  const call = reviewed({ greets: "failed" }, [agree(), dispute("upheld")]);
  expect([byRequirement(call), counted(agreementOf([call]).verdicts)]).toEqual([{}, ["failures upheld"]]);
});

test("a result counts once, and an objection outweighs any number of agreements", () => {
  const call = reviewed({ greets: "failed" }, [agree(), agree("greets"), dispute("open", "greets")]);
  expect(agreementOf([call]).checks.failures).toMatchObject({ open: 1, agreed: 0, settled: 0, interval: null });
});

const TWO_FAILED = { greets: "failed", status: "failed" };
test.each([
  ["a pass falls with one check", { greets: "passed", status: "passed" }, ["upheld"], {}, ["passes upheld"]],
  ["a failure stands on its other ground", TWO_FAILED, ["upheld", "rejected"], {}, ["failures rejected"]],
  ["nothing is known while a ground is unreviewed", TWO_FAILED, ["upheld"], {}, []],
  ["a failure falls with its last ground", TWO_FAILED, ["upheld", "upheld"], {}, ["failures upheld"]],
  ["a dropped call needs no check to fail", { greets: "failed" }, ["upheld"], { endingFailed: true }, []],
  ["a withdrawn dispute says nothing", { greets: "failed" }, ["withdrawn"], {}, []],
])("of a verdict, %s", (_, outcomes, states, more, expected) => {
  const reviews = states.map((state, index) => dispute(state, Object.keys(outcomes)[index]));
  expect(counted(agreementOf([reviewed(outcomes, reviews, more)]).verdicts)).toEqual(expected);
});

test("the judge is counted apart from the checks", () => {
  const { checks, judge } = agreementOf([
    reviewed({ greets: "passed", polite: "passed" }, [agree(), dispute("upheld", "polite")]),
  ]);
  expect([counted(checks), counted(judge)]).toEqual([["passes agreed"], ["passes upheld"]]);
});

function intervalOf(wrong, of) {
  const one = (_, index) => reviewed({ greets: "failed" }, [index < wrong ? dispute("upheld") : agree()]);
  return agreementOf(Array.from({ length: of }, one)).verdicts.failures.interval;
}

test.each([1, 2, 5, 12, 40])("the interval over %i reviews holds any true share at least 90%% of the time", (of) => {
  const intervals = Array.from({ length: of + 1 }, (_, wrong) => intervalOf(wrong, of));
  const ways = (k) => (k === 0 ? 1 : (ways(k - 1) * (of - k + 1)) / k);
  for (let share = 0.005; share < 1; share += 0.005) {
    const held = intervals.map(({ low, high }, k) =>
      low <= share && share <= high ? ways(k) * share ** k * (1 - share) ** (of - k) : 0,
    );
    expect(held.reduce((a, b) => a + b)).toBeGreaterThanOrEqual(0.9);
  }
  // And it is no wider than that takes: at its top, finding none wrong has a chance of 5%.
  expect((1 - intervals[0].high) ** of).toBeCloseTo(0.05, 4);
});
