import { expect, test } from "vitest";
import { renderSummary } from "../terminal/summary.ts";
import { loadView } from "./load.ts";
import { call, result, turnsOf } from "./results.testing.ts";

const CALL_MS = 8000;

/** Each level has two waves of calls, the first of which hold its trouble. */
function loaded(levels) {
  const points = Object.keys(levels).map((value) => ({ value: Number(value), line: `concurrency=${value}` }));
  const calls = points.flatMap(({ value, line }) => {
    const { replyMs = 600, failed = 0, ending, stalledMs, busyShare = 0.2, live = value, alone } = levels[value];
    return Array.from({ length: 2 * value }, (_, index) => {
      const trouble = ending ? { ending } : { outcomes: { "gives-status": "failed" } };
      const made = call({ on: "sip", line, turns: turnsOf("Shipped.", replyMs), ...(index < failed && trouble) });
      const [{ log }] = made.attempts;
      const stalls = stalledMs ? [{ startMs: 5000 - stalledMs, endMs: 5000 }] : [];
      log.startedAt = new Date(Math.floor(index / live) * CALL_MS).toISOString();
      log.health = { maxLateMs: stalledMs ?? 2, stalls, host: { busyShare, saturated: [] } };
      log.pace = { heldMs: CALL_MS, alone };
      return made;
    });
  });
  return result(calls, { sweep: { kind: "concurrency", points } });
}

test.each([
  ["keeps up", { replyMs: 700 }, [20, null, null], /^Holds to 20 calls at once\. No call failed\. .* 700 ms at 20/],
  ["fails", { failed: 20 }, [5, 20, null], /Failures rise at 20 calls at once: 20 of 40, against 0 of 12 below\. The/],
  ["fails once", { failed: 1 }, [5, null, null], /1 of 40, against 0 of 12 below\. That may be chance/],
  ["stops listening", { failed: 20, ending: "unreachable" }, [5, 20, null], /\(20 could not connect\)/],
  ["slows", { replyMs: 1400 }, [5, null, 20], /The agent slows at 20 calls at once: .* 1\.4 s at 20, against 600 ms/],
  ["meets a late rig", { replyMs: 1400, stalledMs: 750 }, [5, null, null], /but the rig ran late, which may account/],
  ["slows by more than the rig", { replyMs: 1400, stalledMs: 100 }, [5, null, 20], /The agent slows/],
  ["shares a full machine", { replyMs: 1400, busyShare: 1 }, [5, null, null], /which the agent shares, was full/],
  ["fails beside a late rig", { failed: 30, stalledMs: 300 }, [5, 20, null], /the agent may not be at fault/],
  ["is never loaded", { live: 8 }, [5, null, null], /untested at 20, where at most 8 calls were live.* Raise --rate/],
  ["names no call to the world", { live: 1, alone: true }, [5, null, null], /The world takes calls one at a time/],
  ["has calls that the rig lost", { failed: 2, ending: "rig-fault" }, [5, null, null], /undecided at 20/],
])("an agent that %s at the top level", (_, top, [holdsTo, failsFrom, slowsFrom], summary) => {
  expect(loadView(loaded({ 1: {}, 5: {}, 20: top }))).toMatchObject([
    { holdsTo, failsFrom, slowsFrom, summary: expect.stringMatching(summary) },
  ]);
});

test("an agent that fails as often at every level holds to none, and load is not blamed", () => {
  expect(loadView(loaded({ 1: { failed: 1 }, 20: { failed: 20 } }))).toMatchObject([
    { holdsTo: null, failsFrom: null, summary: expect.stringMatching(/^Calls fail even at 1 call at once/) },
  ]);
});

test("a level gives the calls that were in fact live, where one that never connected is not", () => {
  const [{ levels }] = loadView(loaded({ 1: {}, 4: { failed: 2, ending: "unreachable" } }));

  expect(levels.map(({ live }) => live)).toEqual([
    { peak: 1, mean: 1 },
    { peak: 4, mean: 3.3 },
  ]);
});

test("the terminal draws replies and the rig's lateness on one scale", () => {
  const run = loaded({ 1: { replyMs: 500 }, 10: { replyMs: 2000, failed: 5, stalledMs: 250 } });
  const text = renderSummary(run, { colour: false, width: 80, dataFlag: "" });

  expect(text).toMatch(
    / 1 +1 +500 ms ██ +– +0\/2 +0 +2 ms ▏ +20%\n +10 +10 +2 s █{8} +2 s +5\/20 ██ +0 +250 ms █ +20%/,
  );
});
