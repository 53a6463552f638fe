import { expect, test } from "vitest";
import { MAX_AGENT_TEXT_CHARS } from "../../rig/model/limits.ts";
import { VirtualClock } from "../../simulators/clock/virtual-clock.ts";
import { following } from "./hosted/stand-in.testing.ts";
import { pushedTextLeg } from "./pushed-text-leg.ts";

function call() {
  const [clock, sent, agent] = [new VirtualClock(), [], {}];
  const wire = {
    listen: (post) => Object.assign(agent, { post }),
    sendText: (text) => sent.push(text),
    sendKeys: (keys) => sent.push(keys),
    hangUp: async () => {},
  };
  const leg = pushedTextLeg(wire, { hello: "Hello", greetingWaitMs: 3000, settleMs: 1000 }, clock);
  const after = async (delayMs, input) => {
    await clock.advance(delayMs);
    agent.post(typeof input === "string" ? { type: "text", text: input } : input);
  };
  const wait = async (delayMs) => {
    await clock.advance(delayMs);
    await new Promise(setImmediate);
  };
  return { ...following(leg, clock), sent, after, wait };
}

test("an agent that speaks first is not said hello to", async () => {
  const { say, after, wait, sent, answers, of } = call();
  await say("Hello");
  await after(2000, "Northwind here.");
  await wait(5000);
  expect([sent, answers()]).toEqual([[], ["Northwind here."]]);
  expect(of("sending")).toMatchObject([{ atMs: 2000 }]);
});

test("one that waits is, and the wait is no part of its reply time", async () => {
  const { say, after, wait, sent, of } = call();
  await say("Hello");
  await after(3200, "Northwind here.");
  await wait(1000);
  expect(sent).toEqual(["Hello"]);
  expect([of("sending"), of("agent-text")]).toMatchObject([[{ atMs: 3000 }], [{ atMs: 3200 }]]);
});

test("two messages are one answer, and a late one leads the next without being it", async () => {
  const { say, after, wait, answers } = call();
  await say("My order?");
  await after(100, "It shipped.");
  await after(900, "It comes on Friday.");
  await after(1100, "Anything else?");
  await say("No");
  await after(4000, "Goodbye.");
  await wait(1000);
  expect(answers()).toEqual(["It shipped. It comes on Friday.", "Anything else? Goodbye."]);
});

test("a holding phrase waits for what it promised, but not for ever", async () => {
  const { say, after, wait, answers } = call();
  await say("My order?");
  await after(100, "Thanks. One moment.");
  await after(8000, "It shipped.");
  await wait(1000);
  await say("When?");
  await after(100, "One moment.");
  await wait(10_000);
  expect(answers()).toEqual(["Thanks. One moment. It shipped.", "One moment."]);
});

test("no answer is whole while the world is working on a tool", async () => {
  const { leg, say, after, wait, answers, of } = call();
  const given = [];
  await say("My order?");
  await after(100, "Good question.");
  await after(100, { type: "tool-call", tool: "get_order", args: "{}", answer: (answer) => given.push(answer) });
  await wait(20_000);
  await leg.act({ type: "tool-answer", index: 0, answer: { status: 200, result: 1 } });
  await after(2000, "It shipped.");
  await wait(1000);
  expect(of("tool-asked")).toMatchObject([{ tool: "get_order" }]);
  expect([given, answers()]).toEqual([[{ status: 200, result: 1 }], ["Good question. It shipped."]]);
});

test("tokens join as they are, through a pause, even if none is the last", async () => {
  const { say, after, wait, of } = call();
  await say("My order?");
  for (const text of ["It ship", "ped", " ", "today."]) await after(2000, { type: "token", text, last: false });
  await wait(5000);
  expect(of("agent-text")).toMatchObject([{ atMs: 8000, text: "It shipped today." }]);
});

test("keys that get no answer before words follow still have one", async () => {
  const { leg, say, after, wait, answers } = call();
  await leg.act({ type: "keys", keys: "12" });
  await say("My order?");
  await after(100, "It shipped.");
  await wait(1000);
  expect(answers()).toEqual(["", "It shipped."]);
});

test("an agent that writes without end breaks the protocol", async () => {
  const { after, ended } = call();
  await after(0, "a".repeat(MAX_AGENT_TEXT_CHARS + 1));
  expect(await ended).toMatchObject({ by: "caller", how: "protocol" });
});
