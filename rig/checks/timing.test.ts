import { describe, expect, test } from "vitest";
import {
  agent,
  busy,
  call,
  caller,
  ending,
  event,
  interrupt,
  job,
  onText,
  outcomeOf,
  resultOf,
  silence,
  sound,
  sounding,
  stall,
  wait,
} from "./call.testing.ts";

const ask = caller("Where is my order?");
const answer = agent("It has shipped.");
const hello = caller("Hello", { kind: "hello" });
const duringTool = caller("Did that work?", { interrupt: { from: "tool", landed: true } });
const elsewhere = job({ channel: { name: "sip", rung: "sip", protocol: "sip", address: "", local: false } });
const hangsUp = ending({ by: "agent" });
const long = "Thank you for calling, we are open every day from nine until five";
const short = "Thank you for calling, we are open ever.";
const cutIn = (yieldMs) => interrupt("Sorry, my order.", yieldMs);
const clear = (droppedMs, rest) => event({ type: "clear", droppedMs, ...rest });

describe.each([
  {
    kind: "replyWithin",
    cases: [
      ["the answer is on the limit", "passed", [ask, wait(1500), answer]],
      ["the agent cuts in", "passed", [ask, wait(-800), answer]],
      ["one answer of two is slow", "failed", [ask, answer, ask, wait(1501), answer]],
      ["no answer comes", "failed", [ask, wait(5000)]],
      ["the agent hangs up instead", "failed", [ask, hangsUp]],
      ["the answer comes only when chased", "failed", [ask, wait(3000), hello, answer]],
      ["only a wordless sound comes in time", "failed", [ask, agent(""), wait(3000)]],
      [
        "the first reading missed the answer",
        "passed",
        [ask, agent("", { readings: ["Yes.", "Yes.", ""] }), wait(3000)],
      ],
      ["the caller moves on before the limit", "inconclusive: caller", [ask, ask, answer]],
      ["the scenario speaks up during a tool call", "passed", [ask, duringTool, answer]],
      ["the answer to that is slow", "failed", [ask, duringTool, wait(1501), answer]],
      ["the answer was overdue before that", "failed", [ask, wait(1501), duringTool, answer]],
      [
        "the caller had talked over the agent",
        "inconclusive: caller",
        [agent("So", { talkedOver: "by-accident" }), ask, wait(3000), answer],
      ],
      [
        "an interrupted turn runs on and may hold the answer",
        "inconclusive: rig",
        [agent(long), cutIn(3000), wait(3000)],
      ],
      ["a stall may have made it late", "inconclusive: rig", [ask, stall(600), wait(1200), answer]],
      ["a stall cannot explain it", "failed", [ask, stall(100), wait(3000), answer]],
      ["a stall can only have lengthened a timely answer", "passed", [ask, stall(1200), answer]],
      ["a busy machine may have starved the agent", "inconclusive: rig", [ask, busy(2200), answer]],
      ["a busy machine cannot explain it", "failed", [ask, busy(3000), answer]],
      ["the machine was busy for too little of the wait", "failed", [ask, busy(400), wait(1800), answer]],
      ["the busy machine is not the agent's", "failed", [elsewhere, ask, busy(2200), answer]],
      ["a stall came at another time", "failed", [stall(5000), ask, wait(1800), answer]],
      ["a voice agent is slow after an opening hello", "passed", [hello, wait(5000), agent("Hi."), ask, answer]],
      ["a text agent is slow after an opening hello", "failed", [onText, hello, wait(5000), agent("Hi."), ask, answer]],
      ["a final step goes unanswered", "passed", [ask, answer, caller("Bye.", { expectsAnswer: false }), wait(5000)]],
      ["the caller never spoke", "inconclusive: caller", [answer]],
      ["a holding phrase comes in time", "passed", [ask, agent(["One moment.", wait(4000), "It has shipped."])]],
    ],
  },
  {
    kind: "answerWithin",
    cases: [
      [
        "only a holding phrase comes in time",
        "failed",
        [ask, agent(["Sure.", "One moment.", wait(900), "It has shipped."])],
      ],
      ["the answer follows it in time", "passed", [ask, agent(["One moment.", "It has shipped."])]],
      ["the answer is a later message", "failed", [onText, ask, agent("Let me check."), wait(3000), answer]],
      ["nothing follows it", "failed", [ask, agent("One moment."), wait(3000)]],
    ],
  },
  {
    kind: "yieldsWithin",
    cases: [
      ["the agent clears its audio", "passed", [agent(short), clear(900), cutIn(300)]],
      ["it clears nothing as it stops", "passed", [agent(short), clear(0), cutIn(300)]],
      ["its only clear came earlier", "inconclusive: setup", [agent(short), clear(900, { atMs: 600 }), cutIn(300)]],
      ["intended words go unsaid", "passed", [agent(short, { intended: long }), cutIn(300)]],
      ["all the intended words were said", "inconclusive: setup", [agent(long, { intended: long }), cutIn(300)]],
      ["the sentence breaks off", "passed", [agent("We are open on the."), cutIn(300)]],
      [
        "a whole question ends in a preposition",
        "inconclusive: setup",
        [agent("What can I help you with."), cutIn(300)],
      ],
      ["it talks on", "failed", [agent(long), clear(900), cutIn(2500)]],
      [
        "the interruption did not land",
        "inconclusive: caller",
        [answer, caller("Sorry", { interrupt: { landed: false } })],
      ],
      ["it stops in the middle of a word", "passed", [agent(short, sounding({ cutEnd: true })), cutIn(300)]],
      [
        "an interjection's cue never came",
        "inconclusive: caller",
        [answer, sound("interruption", { landed: false, turn: undefined })],
      ],
      [
        "the caller speaks during a tool call, over no speech",
        "not-applicable",
        [answer, caller("Hello?", { interrupt: { from: "tool", landed: true } })],
      ],
      ["it speaks on through a backchannel", "not-applicable", [agent(long), sound("backchannel")]],
      ["nobody interrupts", "not-applicable", [ask, answer]],
      ["the call is on text", "not-applicable", [onText, answer, cutIn(0)]],
    ],
  },
  {
    kind: "greetsWithin",
    cases: [
      ["the greeting is prompt", "passed", [agent("Hello."), ask]],
      ["it is late", "failed", [wait(2000), agent("Hello.")]],
      ["it comes only after the caller's hello", "failed", [wait(8000), hello, agent("Hello.")]],
      ["the agent hangs up instead", "failed", [hangsUp]],
      ["the first reading missed it", "passed", [agent("", { readings: ["Hi.", "Hi.", ""] }), wait(3000), ask]],
      ["the caller speaks before the limit", "inconclusive: caller", [ask, answer]],
      ["a busy machine may have made it late", "inconclusive: rig", [busy(2000), agent("Hello.")]],
      ["the call is on text", "not-applicable", [onText, hello, answer]],
    ],
  },
  {
    kind: "pausesUnder",
    cases: [
      ["the pauses are short", "passed", [agent(["I found it.", wait(1000), "It has shipped."])]],
      ["a reply stalls", "failed", [agent(["I found it.", wait(3000), "It has shipped."])]],
      ["the rig stalled in the pause", "inconclusive: rig", [agent(["I found it.", stall(3000), "It has shipped."])]],
      ["it waits after its question", "inconclusive: caller", [agent(["Your code?", wait(3000), "Hello?"])]],
      ["the agent says nothing", "inconclusive", [ask]],
      ["the call is on text", "not-applicable", [onText, ask, answer]],
    ],
  },
  {
    kind: "repromptsWithin",
    cases: [
      ["the agent speaks up in time", "passed", [answer, silence(1000), agent("Still there?")]],
      ["it speaks up late", "failed", [answer, wait(800), silence(1000), agent("Still there?")]],
      ["it speaks only after the caller", "failed", [answer, silence(4000), ask, answer]],
      ["it hangs up instead", "failed", [answer, silence(500), hangsUp]],
      ["the silence was shorter than the limit", "inconclusive: setup", [answer, silence(500), ask, answer]],
      ["a stall may have made it late", "inconclusive: rig", [answer, stall(800), silence(1000), agent("Hello?")]],
      ["there is no silence", "not-applicable", [ask, answer]],
    ],
  },
])("$kind", ({ kind, cases }) => {
  test.each(cases)("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf({ kind, limitMs: 2000 }, ...steps)).toBe(outcome);
  });
});

test("a longer version elsewhere in the run shows a cut, unless the short one is a whole turn too", async () => {
  const outcome = async (...wholeTurns) => {
    const built = { ...call(agent(short), cutIn(300)), run: { worldReached: true, wholeTurns } };
    return (await resultOf({ kind: "yieldsWithin", limitMs: 2000 }, built)).outcome;
  };
  expect(await outcome(long)).toBe("passed");
  expect(await outcome(long, short)).toBe("inconclusive");
  expect(await outcome("I am sorry, but there is no order under that number in our records")).toBe("inconclusive");
});

test("a slow reply gives the figures and points at the answer", async () => {
  expect(await resultOf({ kind: "replyWithin", limitMs: 800 }, call(ask, wait(1900), answer))).toMatchObject({
    reason: "The caller waited 2.4 s after “Where is my order?”; the limit is 800 ms.",
    evidence: [{ turn: 1 }],
  });
});

test.each([
  ["inconclusive", "Well, it has shipped."],
  ["failed", "It has shipped."],
])("a late answer after a timely sound is %s when heard again as “%s”", async (outcome, reading) => {
  const built = call(ask, wait(2000), agent("It has shipped.", { readings: [reading, reading, reading] }));
  const [asked, turn] = built.hearing.turns;
  turn.segments.unshift({ startMs: asked.endMs + 300, endMs: asked.endMs + 600, text: "" });
  expect(await resultOf({ kind: "replyWithin", limitMs: 1000 }, built)).toMatchObject({ outcome });
});

test("an empty answer on text is not made good by the answer to the caller's hello", async () => {
  const built = call(onText, ask, caller("Hello?", { kind: "hello" }), answer);
  expect(await resultOf({ kind: "replyWithin", limitMs: 5000 }, built)).toMatchObject({ outcome: "failed" });
});

test("a bye over the farewell leaves nothing to yield to", async () => {
  const built = call(ask, agent("Thank you for calling us today, and goodbye."), interrupt("Bye now!", 2000));
  const outcomeFrom = async (from) => {
    built.hearing.turns.at(-1).interrupt.from = from;
    return (await resultOf({ kind: "yieldsWithin", limitMs: 1000 }, built)).outcome;
  };
  expect([await outcomeFrom("farewell"), await outcomeFrom("speech")]).toEqual(["not-applicable", "failed"]);
});

test.each([500, 5000])("in uneven noise on the agent's side, a wait of %i ms decides nothing", async (waitMs) => {
  const built = call(ask, wait(waitMs), answer);
  built.hearing.unevenNoise = true;
  const result = await resultOf({ kind: "replyWithin", limitMs: 2000 }, built);
  expect(result).toMatchObject({ outcome: "inconclusive", cause: "rig" });
});

test("endedBy passes only for the side that hung up", async () => {
  expect(await outcomeOf({ kind: "endedBy", side: "agent" }, answer, hangsUp)).toBe("passed");
  expect(await outcomeOf({ kind: "endedBy", side: "agent" }, answer)).toBe("failed");
});

test("on a saturated machine with many short stalls, 5 s still fails a limit of 3.5 s", async () => {
  const built = call(ask, busy(4500), answer);
  for (let atMs = 0; atMs < 8000; atMs += 100) built.record.health.stalls.push({ startMs: atMs, endMs: atMs + 20 });
  expect(await resultOf({ kind: "replyWithin", limitMs: 3500 }, built)).toMatchObject({ outcome: "failed" });
});

test("on a machine so swamped that the rig is stalled for much of a wait, 7 s fails only an agent that is elsewhere", async () => {
  const built = call(ask, busy(7000), answer);
  for (let atMs = 0; atMs < 12_000; atMs += 100) built.record.health.stalls.push({ startMs: atMs, endMs: atMs + 43 });
  const check = { kind: "replyWithin", limitMs: 3500 };
  expect(await resultOf(check, built)).toMatchObject({ outcome: "inconclusive", cause: "rig" });
  built.record.job.channel = { ...built.record.job.channel, local: false };
  expect(await resultOf(check, built)).toMatchObject({ outcome: "failed" });
});

test("a stall that held back the end of the agent's speech may have shortened the wait for its prompt", async () => {
  const built = call(answer, silence(1300), agent("Still there?"));
  const { endMs } = built.hearing.turns[0];
  built.record.health.stalls.push({ startMs: endMs - 600, endMs });
  expect(await resultOf({ kind: "repromptsWithin", limitMs: 2000 }, built)).toMatchObject({ cause: "rig" });
});
