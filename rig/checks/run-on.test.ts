import { expect, test } from "vitest";
import { agent, call, caller, resultOf } from "./call.testing.ts";

test.each([
  [5000, "inconclusive"],
  [-100, "failed"],
])("a late turn after one that ran %i ms past an interruption leaves replyWithin %s", async (ranOnMs, outcome) => {
  const built = call(agent("Hello and welcome.", { talkedOver: "on-purpose" }), caller("Hi."), agent("Still there?"));
  const [interrupted, asked, late] = built.hearing.turns;
  interrupted.endMs = asked.endMs + ranOnMs;
  Object.assign(late, { startMs: asked.endMs + 10_000, endMs: asked.endMs + 11_000, replyMs: 10_000 });
  built.record.ending.atMs = late.endMs + 1000;

  expect((await resultOf({ kind: "replyWithin", limitMs: 3500 }, built)).outcome).toBe(outcome);
});
