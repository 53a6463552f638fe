import fc from "fast-check";
import { expect, test } from "vitest";
import { flagsOf } from "./attempt-parts.ts";
import { callView } from "./call-view.ts";
import { call, result } from "./results.testing.ts";
import { differingChecks, sideBySide } from "./side-by-side.ts";
import { overlapsOf } from "./timeline-marks.ts";
import { markDifferences } from "./word-marks.ts";

const SEEDED = { seed: 8, numRuns: 200 };

function attemptOf(options) {
  const { run, calls } = result([call(options)]);
  return callView(run, calls[0]).attempts[0];
}

/** Each line is "A words" or "C words", and perhaps "@ reply time". */
const talk = (...lines) => ({
  moments: lines.map((line, index) => {
    const [text, replyMs] = line.slice(2).split(" @ ");
    const speaker = line[0] === "A" ? "agent" : "caller";
    return { type: "turn", index, speaker, text, verdict: "passed", replyMs: replyMs && Number(replyMs) };
  }),
});
const paired = (left, right) =>
  sideBySide(left, right).map(({ steps, differences }) => [...steps.map((step) => step?.turn.index), ...differences]);
const marked = (pieces) => pieces.map(({ text, differs }) => (differs ? `[${text}]` : text)).join("");

test("two calls stay in step past a question that only one of them asked again", () => {
  const opening = ["A Hello, what is your code?", "C seven three nine"];
  const closing = ["A Your order has shipped.", "C Thanks, bye."];
  const again = ["A Sorry, I missed that.", "C it is seven three nine"];

  expect(paired(talk(...opening, ...closing), talk(...opening, ...again, ...closing))).toEqual([
    [0, 0],
    [1, 1],
    [undefined, 2, "extra turn"],
    [undefined, 3, "extra turn"],
    [2, 4],
    [3, 5],
  ]);
});

test("words and reply times differ only where a listener could tell", () => {
  const left = talk("A It's shipped. @ 800", "A Goodbye. @ 800");
  expect(paired(left, talk("A its shipped @ 1099", "A Good day. @ 1100"))).toEqual([
    [0, 0],
    [1, 1, "words", "reply time"],
  ]);
});

test("a verdict, a tool request and a check that differ are each named", () => {
  const [good, bad] = [attemptOf(), attemptOf({ outcomes: { "gives-status": "failed" } })];
  bad.moments.find(({ type }) => type === "tool").args = { code: "000000" };

  expect(paired(good, bad).at(-1)).toEqual([2, 2, "verdict", "tools"]);
  expect(differingChecks(good, bad)).toMatchObject([{ requirement: "gives-status", outcomes: ["passed", "failed"] }]);
});

test("any two calls are paired with every turn once, in order, and never across speakers", () => {
  const lines = fc.array(fc.constantFrom("A yes", "A no", "A yes no", "C yes", "C maybe", "C "), {
    maxLength: 120,
    size: "max",
  });
  fc.assert(
    fc.property(lines, lines, (...both) => {
      const pairs = sideBySide(talk(...both[0]), talk(...both[1])).map(({ steps }) => steps);
      for (const [side, all] of both.entries())
        expect(pairs.flatMap((steps) => steps[side]?.turn.index ?? [])).toEqual([...all.keys()]);
      expect(pairs.filter(([a, b]) => a && b && a.turn.speaker !== b.turn.speaker)).toEqual([]);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test("only the words that differ are marked, whatever their case and punctuation", () => {
  expect(markDifferences("it ships on the fifteenth of May", "It ships on the 5th, in May.").map(marked)).toEqual([
    "it ships on the [fifteenth of] May",
    "It ships on the [5th, in] May.",
  ]);
  expect(markDifferences("订单已发货", "订单未发货").map(marked)).toEqual(["订单[已]发货", "订单[未]发货"]);
});

test("marking loses no character of either text", () => {
  const text = fc.string({ unit: fc.constantFrom(..."ab <>.'’é订😀\n") });
  fc.assert(
    fc.property(text, text, (...texts) => {
      expect(markDifferences(...texts).map((pieces) => pieces.map((piece) => piece.text).join(""))).toEqual(texts);
    }),
    SEEDED,
  );
});

test("a caller who speaks in a pause of the agent's turn overlaps only its speech", () => {
  const segments = [
    { startMs: 0, endMs: 1000 },
    { startMs: 2000, endMs: 3000 },
  ];
  const turns = [
    { speaker: "agent", startMs: 0, endMs: 3000, segments },
    { speaker: "caller", startMs: 1200, endMs: 2400 },
  ];
  expect(overlapsOf({ turns })).toEqual([{ startMs: 2000, endMs: 2400 }]);
});

test("checks that object to one place share a flag, and flags are in order of time", () => {
  const outcomes = { "gives-status": "failed", thanks: "inconclusive", greets: "inconclusive" };
  expect(flagsOf(attemptOf({ outcomes })).map(({ turn, outcome, checks }) => [turn, outcome, checks.length])).toEqual([
    [0, "inconclusive", 1],
    [2, "failed", 2],
  ]);
});
