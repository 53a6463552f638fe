import { expect, test } from "vitest";
import { DEFAULT_CALL_LIMITS } from "../model/limits.ts";
import { estimateOf } from "./estimate.ts";

const key = { scenario: "a", channel: "chat" };

/** Ten calls, five at once, of a scenario whose stored call took 10 s after 1 s of set-up. */
function estimate({ job = {}, arm = {}, past = {}, arms = 1 }) {
  const channel = { name: "chat", rung: "text", local: true, ...job.channel };
  const jobs = Array(10).fill({
    key,
    caller: { kind: "script", steps: [] },
    limits: DEFAULT_CALL_LIMITS,
    ...job,
    channel,
  });
  const call = { key, rung: "text", heldMs: 10_000, tools: ["look"], startedAt: "2031-03-14T10:00:01Z", ...past };
  const history = [{ startedAt: "2031-03-14T10:00:00Z", calls: [call] }];
  return estimateOf({ arms: Array(arms).fill({ jobs, agent: {}, ...arm }), concurrency: 5, history });
}

test.each([
  ["calls that overlap", {}, 21],
  ["three arms", { arms: 3 }, 61],
  ["a rate", { arm: { callsPerMinute: 6 } }, 101],
  ["a trial call and the pace beyond this machine", { job: { channel: { local: false } } }, 37],
  ["a world that must first learn to tell calls apart", { job: { world: {} } }, 31],
  ["a world that never did", { job: { world: {} }, past: { alone: true } }, 101],
  [
    "a shared back end",
    { job: { world: {} }, arm: { agent: { world: { backEnd: { keepsCallsApart: false } } } } },
    101,
  ],
  ["the gaps between voice calls", { job: { channel: { rung: "sip" } }, past: { rung: "sip" } }, 23.6],
])("it allows for %s", (_, given, seconds) => {
  expect(estimate(given).lengthMs).toBe(seconds * 1000);
});

test("it says which lengths were not measured", () => {
  expect(estimate({ past: { key: { ...key, scenario: "b" } } }).basis).toEqual({ scenario: 0, others: 10, guess: 0 });
  expect(estimate({ past: { heldMs: undefined } }).basis).toEqual({ scenario: 0, others: 0, guess: 10 });
});
