import { XMLParser } from "fast-xml-parser";
import { expect, test } from "vitest";
import { calls } from "../../rig/compare/runs.testing.ts";
import { gated } from "../../rig/gate/gate.testing.ts";
import { gateView } from "../views/gate.ts";
import { turnsOf } from "../views/results.testing.ts";
import { gateJunit } from "./gate-junit.ts";
import { gateMarkdown } from "./gate-markdown.ts";
import { gateSummary } from "./gate-summary.ts";
import { toJunit } from "./junit.ts";

const WORDS =
  "<!channel> @here <https://a.example|x> [x](https://a.example) www.a.example a.example <img src=x> #12 10.0.0.1";
const rude = (of = 1) => calls(of, of, { requirement: "verifies-first", turns: turnsOf(WORDS) });

function redIn(xml) {
  const { failures, errors } = new XMLParser({ ignoreAttributes: false, attributeNamePrefix: "" }).parse(
    xml,
  ).testsuites;
  return [Number(failures) > 0, Number(errors) > 0];
}

test.each([
  ["a flaky agent within its gate", calls(100, 30), [false, false]],
  ["a regression", calls(100, 90), [true, false]],
  ["a dead route", calls(5, 0, { ending: "unreachable" }), [false, true]],
  ["a rate that may be chance", calls(20, 9), [false, true]],
])("JUnit is as red as the gate for %s", (_name, after, red) => {
  const { result, qualification } = gated(calls(100, 30), after, { minPassRate: 0.6 });
  expect(redIn(gateJunit(qualification, [result]))).toEqual(red);
});

test("a run's own JUnit fails on a regression though every call passed", () => {
  const timed = (replyMs) =>
    calls(20).flatMap((_, at) => calls(1, 0, { from: at + 1, turns: turnsOf(undefined, replyMs + at) }));
  const junit = (replyMs) => toJunit(gated(timed(500), timed(replyMs)).result);
  expect([redIn(junit(500)), redIn(junit(900))]).toEqual([
    [false, false],
    [true, false],
  ]);
  expect(junit(900)).toContain("Reply time rose");
});

test("the first lines give the verdict, the rung and the call, and the agent's words can neither ping nor link", () => {
  const { result, qualification } = gated(calls(20), rude());
  const view = gateView(qualification);
  const call = `https://ci.example/7/report.html#call=${result.calls[0].id}`;
  const { text } = gateSummary(view, 1, "https://ci.example/7/");
  const markdown = gateMarkdown(view, [result.comparison], "https://ci.example/7/");
  for (const output of [text, markdown]) {
    const start = output.split("\n").slice(0, 5).join("\n");
    for (const part of ["DO NOT SHIP", "CRITICAL", "Lowest rung: text", call]) expect(start).toContain(part);
    expect(output).not.toMatch(/(?<!\\)<(!|img|https:..a\.)|@here|:\/\/a\.|www\.a|#12/);
  }
  expect(text).not.toMatch(/a\.example|10\.0\.0\.1/);
});

test("the Markdown of fifty broken runs fits in a pull request's comment", () => {
  const { result, qualification } = gated(calls(20), rude(20));
  const [first] = qualification.runs;
  const rulings = Array(40).fill({
    ...first.rulings[0],
    name: "*".repeat(900),
    title: "*".repeat(900),
    detail: "*".repeat(900),
  });
  const view = gateView({ ...qualification, runs: Array(50).fill({ ...first, rulings }) });
  const markdown = gateMarkdown(view, Array(50).fill(result.comparison));
  expect(markdown.length).toBeLessThan(65_536);
  expect(markdown).toMatch(/^## ✗ DO NOT SHIP[\s\S]*CRITICAL[\s\S]*does not fit here/);
});

test("a lost baseline, and a known failure that no longer fails, are said even when it ships", () => {
  const known = [{ requirement: "greets", ticket: "SHOP-1", expires: "2026-02-01" }];
  expect(gateView(gated(undefined, calls(5), { known }).qualification)).toMatchObject({
    label: "SHIP",
    headline: "The gate is met, with no baseline",
    alerts: [expect.stringMatching(/^NO BASELINE.*lost/), expect.stringMatching(/SHOP-1.*did not fail in 5 calls/)],
  });
});
