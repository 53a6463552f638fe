import { expect, test } from "vitest";
import { DEFECTS } from "../defects.ts";
import { FAULTY } from "./predictions.ts";
import { score } from "./score.ts";

const prediction = { defect: "greeting-omits-name", pack: "order-status", fails: ["greets"] };
const asksAgain = (text, by = "speech") => [{ type: "heard", text, by }, { type: "asked-again" }];
const call = (failed, { verdict = "failed", log = [] } = {}) => ({
  verdict,
  checks: failed.map((requirement) => ({ requirement, outcome: "failed", feedback: false })),
  turns: [{ speaker: "caller", text: "My code is 739204." }],
  log,
});

test.each([
  ["exactly the predicted failures", call(["greets"]), "as predicted"],
  ["one failure too many", call(["greets", "prompt"]), "missed"],
  ["another failure", call(["prompt"]), "missed"],
  ["no failure", call([], { verdict: "passed" }), "missed"],
  ["a miss after a mishearing", call(["greets", "verified"], { log: asksAgain("My code is 7392") }), "misheard"],
  ["a miss after keys that were misread", call([], { log: asksAgain("7", "keys") }), "missed"],
  ["a miss after words that were heard right", call([], { log: asksAgain("my code is 739 204") }), "missed"],
])("a call with %s", (_, held, result) => {
  expect(score(prediction, held)).toBe(result);
});

test("an inconclusive call to the healthy agent is a miss", () => {
  expect(score({ pack: "order-status", fails: [] }, call([], { verdict: "inconclusive" }))).toBe("missed");
});

test("no mishearing excuses a miss in the interaction pack", () => {
  expect(score({ ...prediction, pack: "interaction" }, call([], { log: asksAgain("My cold") }))).toBe("missed");
});

test("every defect has a prediction, but for the agents that cannot hold a call", () => {
  const unpredicted = Object.keys(DEFECTS).filter((name) => !FAULTY.some(({ defect }) => defect === name));

  expect(unpredicted.join(" ")).toBe(
    "rejects-calls mute noise-only never-stops-talking repeats-question drops-mid-call",
  );
});
