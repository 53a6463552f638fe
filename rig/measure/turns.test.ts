import { expect, test } from "vitest";
import { agent, call, caller, ending, interrupt, job, onText, silence, tool, wait } from "../checks/call.testing.ts";
import { landingsOf } from "./injections.ts";
import { measureTurns } from "./turns.ts";

function measured(...steps) {
  const { record, hearing } = call(...steps);
  return measureTurns(record, hearing);
}

test("only words before the caller's are a greeting, and text has none", () => {
  expect(measured(agent(""), agent("Hello.")).map(({ greetingMs }) => greetingMs)).toEqual([undefined, 1300]);
  expect(measured(caller("Hello?"), agent("Hello."))[1].greetingMs).toBeUndefined();
  expect(measured(onText, agent("Hello."))[0].greetingMs).toBeUndefined();
});

test("a reply has a tool call when one came before it or during it", () => {
  const turns = measured(
    ...[caller("One"), tool("lookup"), agent("Done.")],
    ...[caller("Two"), agent("Sure.")],
    ...[caller("Three"), agent(["One moment.", tool("lookup"), "Done."])],
  );

  expect(turns.map(({ replyTurn, withTool }) => replyTurn ?? withTool)).toEqual([1, true, 3, false, 5, true]);
});

test.each([
  ["none-needed", [caller("Bye", { expectsAnswer: false })]],
  ["no-words", [caller("Hi"), agent("", { replyMs: undefined })]],
  ["agent-talked-on", [agent("One two three four five six."), interrupt("Stop", 1500)]],
  ["caller-prompted", [caller("Hi"), caller("Hello?", { kind: "hello" }), agent("Yes?")]],
  ["caller-went-on", [caller("Hi"), caller("My order"), agent("Yes?")]],
  ["agent-hung-up", [caller("Hi"), ending({ by: "agent" })]],
  ["call-ended", [caller("Hi")]],
])("a caller's turn with no reply time has a reason: %s", (reason, steps) => {
  expect(measured(...steps).flatMap(({ noReply }) => noReply ?? [])).toEqual([reason]);
});

test("an agent that starts in the middle of the caller's turn cuts in", () => {
  const words = "My code is one two three four five six";

  expect(measured(caller(words), wait(-1500), agent("Sorry?"))[1].cutInMs).toBe(1000);
  expect(measured(caller(words), wait(-600), agent("Thanks."))[1].cutInMs).toBeUndefined();
});

test("dead air is a long pause in a turn, unless a question came before it", () => {
  const deadAirMs = (...parts) => measured(agent(parts))[0].deadAirMs;

  expect(deadAirMs("Your order", wait(2000), "has shipped.")).toBe(2500);
  expect(deadAirMs("Your order", "has shipped.")).toBeUndefined();
  expect(deadAirMs("What is your code?", wait(5000), "Hello?")).toBeUndefined();
});

test("a re-prompt is timed from the last speech", () => {
  const turns = measured(agent("Your code?"), silence(4000), agent("Are you there?"), caller("Yes"), agent("Good."));

  expect(turns.map(({ repromptMs }) => repromptMs)).toEqual([undefined, 4500, undefined, undefined]);
});

test("the pace counts each digit as a word, and leaves dead air out", () => {
  expect(measured(agent("one two three four five six"))[0].wordsPerMinute).toBe(200);
  expect(measured(agent(["one two three", wait(9000), "4 5 6"]))[0].wordsPerMinute).toBeCloseTo(156.5, 1);
});

test.each([
  ["my code is 739204", 0, true],
  ["Um, my code is seven three nine two oh four.", 0, true],
  ["my coat is 739205", 2, false],
  ["", 9, false],
])("the agent's transcript %j has %i errors", (heardAs, errors, right) => {
  const facts = { code: { value: "739204", as: "digits" } };
  const [turn] = measured(job({ caller: { facts } }), caller("My code is 739204.", { heardAs }));

  expect(turn).toMatchObject({ wordErrors: { errors, words: 9 }, facts: [{ name: "code", right }] });
});

test("each injection gives when it was meant to land and when it did", () => {
  const { hearing } = call(caller("Stop", { interrupt: { meantAtMs: 480, landed: true } }));
  hearing.injections = [
    { kind: "aside", from: "farewell", startMs: 900, endMs: 900, landed: false },
    { kind: "cough", meantAtMs: 100, startMs: 300, endMs: 400, landed: false },
  ];

  expect(landingsOf(hearing)).toEqual([
    { kind: "cough", cue: "speech", meantAtMs: 100, atMs: 300, landed: false },
    { kind: "interruption", cue: "speech", meantAtMs: 480, atMs: 500, landed: true },
    { kind: "aside", cue: "farewell", meantAtMs: null, atMs: null, landed: false },
  ]);
});
