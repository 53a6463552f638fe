import { expect, test } from "vitest";
import { call, result } from "../../../reports/views/results.testing.ts";
import { disputedIn, setUpFaultIn, sortFailures } from "./failures.ts";

const failing = (options) => call({ outcomes: { greets: "failed", "gives-status": "failed" }, ...options });
const assessmentOf = (made) => made.attempts[0].assessment;

function withCause(made, requirement, cause) {
  assessmentOf(made).checks.find((check) => check.requirement === requirement).cause = cause;
  return made;
}
const blind = (scenario) =>
  withCause(
    call({ scenario, outcomes: { "gives-status": "failed", "verifies-first": "inconclusive" } }),
    "verifies-first",
    "setup",
  );

test("failures are sorted by their cause", () => {
  const calls = [
    call({ scenario: "own", outcomes: { greets: "failed", thanks: "failed" } }),
    call({ scenario: "dropped", ending: "dropped" }),
    withCause(call({ scenario: "lossy", outcomes: { greets: "failed" } }), "greets", "line"),
    call({ scenario: "late", outcomes: { greets: "inconclusive" } }),
    call({ scenario: "unreached", ending: "unreachable" }),
    blind("unwired"),
    call({ scenario: "fine" }),
  ];

  const sorted = sortFailures(result(calls), []);

  expect(sorted.map(({ scenario, requirement, cause }) => `${scenario} ${requirement} ${cause}`)).toEqual([
    "own greets agent",
    "dropped null agent",
    "lossy greets line",
    "late null rig",
    "unreached null setup",
    "unwired gives-status setup",
  ]);
});

test("failures in calls whose tools could not be seen show a faulty set-up", () => {
  expect(setUpFaultIn(result([blind("a"), call()]))).toMatch(/^1 of 2 calls could not be fully checked/);
  expect(setUpFaultIn(result([failing(), call()]))).toBeUndefined();
});

function disputed(review, edit = () => {}) {
  const made = failing();
  const { pack } = result([made]).run;
  const now = structuredClone(pack);
  edit(now);
  const listed = { runId: "r", origin: "simulated", key: made.key, seen: assessmentOf(made), state: "open" };
  return disputedIn([{ ...listed, requirement: "greets", ...review }], now, () => pack).map((each) => each.requirement);
}

test.each([
  [{ state: "open" }, ["greets"]],
  [{ state: "upheld" }, ["greets"]],
  [{ state: "rejected" }, []],
  [{ state: "withdrawn" }, []],
  [{ requirement: null }, ["greets", "gives-status"]],
  [{ requirement: "verifies-first" }, []],
  [{ origin: "imported" }, []],
])("a dispute with %j contests the failures of %j", (review, requirements) => {
  expect(disputed(review)).toEqual(requirements);
});

test.each([
  ["its check is corrected", (pack) => (pack.requirements[0].check = { kind: "neverCutsIn" })],
  ["its scenario is edited", (pack) => (pack.scenarios[0].from = "+15550101")],
  ["the pack is another", (pack) => (pack.name = "rides")],
])("a dispute lapses when %s", (_, edit) => {
  expect(disputed({ state: "upheld" }, edit)).toEqual([]);
});
