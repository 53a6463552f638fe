import { describe, expect, test } from "vitest";
import { matchesSearch, searchTextOf } from "./call-rows.ts";
import { callView } from "./call-view.ts";
import { call, ladder, result, turnsOf } from "./results.testing.ts";
import { runView } from "./run-view.ts";

const view = (calls, run = {}) => runView(result(calls, run));
const lowest = (calls) => view(calls).problems[0].lowest;
const fails = { outcomes: { "gives-status": "failed" } };
const thrice = (make) => [1, 2, 3].flatMap((repeat) => make({ repeat }));

describe("the conclusion", () => {
  test("counts passes over all requested calls, with every other outcome apart", () => {
    const { conclusion } = view([
      call(),
      call({ outcomes: { "verifies-first": "failed" } }),
      call({ outcomes: { greets: "inconclusive" } }),
      call({ ending: "unreachable" }),
      call({ unfinished: true }),
    ]);
    expect(conclusion).toMatchObject({
      verdict: "failed",
      headline: "1 of 5 calls passed",
      others: ["1 failed (1 critical)", "1 inconclusive", "1 error", "1 never run"],
    });
  });

  test("is not a pass with no calls, or with one unfinished", () => {
    expect(view([]).conclusion.verdict).toBe("error");
    expect(view([call(), call({ unfinished: true })]).conclusion.verdict).toBe("inconclusive");
  });
});

describe("problems", () => {
  test("are named in business words, with a rare critical one before a common one", () => {
    const greetings = ["calm", "hurried", "confused"].map((style) => call({ style, outcomes: { greets: "failed" } }));
    expect(
      view([...greetings, call({ outcomes: { "verifies-first": "failed" } })]).problems.map(({ title }) => title),
    ).toEqual([
      "Not met: No order is looked up before the code is accepted",
      "Opening greeting missing in three styles",
    ]);
  });

  test("a bad ending takes in the checks that failed only with it, but never a critical one", () => {
    const mute = call({
      ending: "mute",
      outcomes: { greets: "failed", "gives-status": "failed", "verifies-first": "failed" },
    });
    const { problems } = view([mute, call(fails)]);
    expect(problems.map(({ requirement, title }) => requirement ?? title)).toEqual([
      "verifies-first",
      "gives-status",
      "The agent stayed mute",
    ]);
    expect(problems[2].folded).toEqual(["greets"]);
  });

  test("errors, inconclusive calls and feedback are not failures", () => {
    const { problems, undecided, feedback } = view([
      call({ outcomes: { greets: "inconclusive" } }),
      call({ ending: "unreachable" }),
      call({ ending: "unreachable" }),
      call({ outcomes: { thanks: "failed" } }),
    ]);
    expect(problems).toEqual([]);
    expect(undecided.map(({ verdict, cause, callIds }) => [verdict, cause, callIds.length])).toEqual([
      ["error", "setup", 2],
      ["inconclusive", "rig", 1],
    ]);
    expect(feedback).toMatchObject([{ requirement: "thanks" }]);
  });

  test("the example is a call on the lowest failing rung, at its turn", () => {
    const [{ example }] = view(ladder(["audio", "sip", "webrtc"]).reverse()).problems;
    expect(example).toMatchObject({ label: "order-shipped on audio", atMs: 5000, turn: { index: 2 } });
  });
});

describe("the lowest failing rung", () => {
  test("is only a lead after one failure, and names the layer once repeats agree", () => {
    expect(lowest(ladder(["sip"]))).toMatchObject([
      { rung: "sip", layer: undefined, summary: expect.stringContaining("only a lead") },
    ]);
    expect(lowest(thrice((options) => ladder(["sip"], options)))[0].layer).toContain("phone path");
  });

  test("does not blame a layer that rejected calls never met", () => {
    const calls = thrice((options) => [call({ ...options, channel: "text", ending: "rejected" })]);
    expect(lowest(calls)).toMatchObject([{ rung: "text", layer: "how the agent takes calls there" }]);
  });

  test("is both siblings when both fail and audio passes", () => {
    expect(lowest(ladder(["sip", "webrtc"])).map(({ rung }) => rung)).toEqual(["sip", "webrtc"]);
  });

  test.each([
    [
      "repeats disagree",
      [1, 2, 3, 4].flatMap((repeat) => ladder(repeat < 3 ? ["sip"] : [], { repeat })),
      "2 of 4 repeats",
    ],
    [
      "the rung below ran only another scenario",
      [...thrice((options) => call({ ...options, ...fails, on: "sip" })), call({ on: "audio", scenario: "other" })],
      "audio not run",
    ],
    [
      "only a noisy line fails",
      [...ladder([]), ...thrice((options) => call({ ...options, ...fails, on: "sip", line: "noisy" }))],
      "clean line",
    ],
    ["the rungs above it pass", thrice((options) => ladder(["audio"], options)), "passed on sip and webrtc"],
    [
      "another route on it passes",
      [...thrice((options) => ladder(["sip"], options)), call({ on: "sip-old" })],
      "passed on sip-old",
    ],
  ])("names no layer when %s", (_, calls, words) => {
    expect(lowest(calls)).toMatchObject([{ layer: undefined, summary: expect.stringContaining(words) }]);
  });

  test("is not pulled down by a call that failed the check because it broke down", () => {
    const { problems } = view([call({ ...fails, on: "audio", ending: "dropped" }), call({ ...fails, on: "sip" })]);
    expect(problems[0].lowest).toMatchObject([{ rung: "sip", summary: expect.stringContaining("audio undecided") }]);
  });
});

test("a reason shown beside a turn does not quote that turn again", () => {
  const one = call(fails);
  one.attempts[0].assessment.checks[2].reason = "It never said “sent”. It said “Your order has shipped.”.";
  expect(view([one]).problems[0].example.reason).toBe("It never said “sent”.");
});

test("a ladder cell shows its worst call, and failing scenarios come first", () => {
  const bad = call({ ...fails, scenario: "late", on: "sip" });
  const { rows, channels } = view([call({ on: "sip" }), call(), call({ scenario: "late", on: "sip" }), bad]).ladder;
  expect(channels.map(({ name }) => name)).toEqual(["text", "sip"]);
  expect(rows[0]).toEqual({
    scenario: "late",
    cells: [null, { status: "failed", passed: 1, requested: 2, callId: bad.id }],
  });
});

test("latency has a p95 only from twenty replies", () => {
  const replies = (count, on) =>
    Array.from({ length: count }, (_, index) => call({ on, turns: turnsOf("Yes", 100 * (count - index)) }));
  expect(
    view([...replies(19, "text"), ...replies(20, "audio"), call({ on: "sip", ending: "unreachable" })]).latency,
  ).toEqual([
    { channel: "text", count: 19, p50Ms: 1000, p95Ms: null, maxMs: 1900 },
    { channel: "audio", count: 20, p50Ms: 1000, p95Ms: 1900, maxMs: 2000 },
    { channel: "sip", count: 0, p50Ms: null, p95Ms: null, maxMs: null },
  ]);
});

test("the rig's lateness is told only when it is notable", () => {
  expect(view([call()]).lateness).toBeUndefined();
  expect(view([call(), call({ lateMs: 240 })]).lateness).toContain("1 of 2 calls, by up to 240 ms");
});

test("everything that was not checked is named", () => {
  const calls = [
    call({ outcomes: { greets: "not-applicable", "verifies-first": "inconclusive" } }),
    call({ on: "audio", unfinished: true }),
  ];
  const leftOut = [{ scenario: "barges-in", channel: "text", reason: "It needs audio." }];
  expect(
    view(calls, { leftOut, otherScenarios: ["barges-in", "refund"], unselectedChannels: ["sip"] }).notChecked,
  ).toEqual([
    { what: "Calls that never finished", items: ["order-shipped on audio"] },
    { what: "Requirements that were never decided", items: ["verifies-first (critical)"] },
    { what: "Requirements that never applied", items: ["greets"] },
    { what: "Scenarios not selected", items: ["refund"] },
    { what: "Channels not selected", items: ["sip"] },
    { what: "Left out (It needs audio)", items: ["barges-in on text"] },
    { what: "Rungs not called", items: ["spoken", "sip", "webrtc"] },
  ]);
});

describe("a call", () => {
  const viewOf = (one) => callView(result([one]).run, one);
  const momentsOf = (one) => viewOf(one).attempts[0].moments;

  test("has its tool requests between its turns, and intended words only where they differ", () => {
    expect(momentsOf(call()).map(({ type }) => type)).toEqual(["turn", "turn", "tool", "turn"]);
    expect(momentsOf(call())[3].intended).toBeUndefined();
    expect(momentsOf(call({ turns: turnsOf("Your order has slipped") }))[3].intended).toBe("Your order has shipped!");
  });

  test("is found by its names and words, and left out by a minus", () => {
    const found = (search) => matchesSearch(searchTextOf(viewOf(call({ on: "sip" }))), search);
    expect(["SIP welcome", "-webrtc lookup_order", "sip -shipped", "refund"].map(found)).toEqual([
      true,
      true,
      false,
      false,
    ]);
  });
});
