import { expect, test } from "vitest";
import { compare } from "../compare/compare.ts";
import { calls, run, scenarios } from "../compare/runs.testing.ts";
import { screeningCourse } from "./screen.ts";

/** Follows the course to its end. `fails` says whether a further call does. */
function screen(before, after, fails, { spare = 60, lengthMs, live, callMs = 0 } = {}) {
  const [baseline, candidate] = [before && run("before", before), run("after", after, { screens: true })];
  const held = live ? [candidate, baseline] : [candidate];
  const made = () => held.flatMap((each) => each.calls).length;
  const plannedCalls = made();
  const clock = { nowMs: () => 0 };
  const course = screeningCourse(
    { baseline: live ? "live" : baseline, budget: { calls: plannedCalls + spare, lengthMs }, plannedCalls },
    clock,
  );
  clock.nowMs = () => made() * callMs;
  for (let further = course.more(held); further.flat().length > 0; further = course.more(held)) {
    for (const [side, round] of further.entries()) {
      for (const { key, purpose } of round) {
        const options = { scenario: key.scenario, on: key.channel, from: key.repeat, purpose };
        held[side].calls.push(...calls(1, side === 0 && fails(key) ? 1 : 0, options));
      }
    }
  }
  const added = held.flatMap((each) => each.calls).filter(({ purpose }) => purpose);
  return { added, verdict: baseline && compare(baseline, candidate).comparison.verdict };
}

const side = (count, each, bad = 0) => scenarios(count, (where, index) => calls(each, index < bad ? each : 0, where));
const places = (added) => [...new Set(added.map(({ key, purpose }) => `${purpose} ${key.scenario} ${key.channel}`))];

test("a healthy screen that is large enough spends nothing more", () => {
  expect(screen(side(20, 1), side(20, 1), () => false)).toEqual({ added: [], verdict: "unchanged" });
});

test("a small healthy screen is repeated whole until it can be called clear", () => {
  const { added, verdict } = screen(side(4, 5), side(4, 1), () => false);
  expect([verdict, added.length, places(added).length, added[0].purpose]).toEqual(["unchanged", 12, 4, "settle"]);
});

test("a fluke is cleared by a few fresh repeats of that cell alone, on new seeds", () => {
  const { added, verdict } = screen(side(40, 5), side(40, 1, 1), () => false);
  expect([verdict, places(added)]).toEqual(["unchanged", ["confirm s0 text"]]);
  expect(added.map(({ key }) => key.repeat)).toEqual([2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
});

test.each([
  [5, 1, 4],
  [1, 1, 40],
  [1, 4, 16],
])("against %i calls a cell, a break in %i of 40 cells is confirmed within %i calls", (each, bad, most) => {
  const { added, verdict } = screen(side(40, each), side(40, 1, bad), () => true);
  expect([verdict, added.length]).toEqual(["regressed", most]);
});

test("a budget that runs out leaves it uncertain, and is never passed", () => {
  const { added, verdict } = screen(side(40, 1), side(40, 1, 1), () => true, { spare: 7 });
  expect([verdict, added.length]).toEqual(["uncertain", 7]);
});

test("no more calls are asked for than the time allows", () => {
  expect(screen(side(40, 1), side(40, 1, 1), () => true, { callMs: 1000, lengthMs: 46_000 }).added).toHaveLength(6);
});

test("a live baseline makes the same fresh calls", () => {
  const { added, verdict } = screen(side(40, 1), side(40, 1, 1), () => true, { live: true });
  expect([verdict, added.map(({ key }) => key.repeat)]).toEqual(["regressed", [2, 3, 4, 5, 2, 3, 4, 5]]);
});

test("with no baseline, a failure is repeated on its lowest rung and the one beneath, and follows the fault down", () => {
  const ladder = ["text", "spoken", "audio", "sip"].flatMap((on) =>
    calls(1, on === "sip" ? 1 : 0, { on, scenario: "s" }),
  );
  expect(places(screen(undefined, ladder, ({ channel }) => channel === "sip").added)).toEqual([
    "confirm s sip",
    "confirm s audio",
  ]);
  expect(places(screen(undefined, ladder, ({ channel }) => channel !== "spoken").added)).toContain("confirm s spoken");
});

test("an inconclusive call is retried only while the budget lasts, and never for a fault of the set-up", () => {
  const { retries } = screeningCourse(
    { budget: { calls: 11 }, plannedCalls: 10, retriesInconclusive: true },
    { nowMs: () => 0 },
  );
  expect(["setup", "rig", "rig"].map((cause) => retries({}, { cause }))).toEqual([false, true, false]);
});
