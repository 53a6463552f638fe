import { expect, test } from "vitest";
import { assess } from "./assess.ts";
import { agent, call, caller, event, job, outcomeOf, requirement, tool, wait } from "./call.testing.ts";

const backEnd = (use = {}) => job({ backEnd: { forwards: true, resets: true, readsState: true, ...use } });
const read = (moment, state) => event({ type: "back-end-state", moment, state });
const fault = (name) => event({ type: "back-end-fault", tool: name, detail: "It is down." });
const [yes, no] = [{ verified: true }, { verified: false }];
const state = { kind: "state", values: yes };
const OPEN = "inconclusive: setup";

test.each([
  ["has the values", state, no, yes, "passed"],
  ["lacks them", state, no, no, "failed"],
  ["had them from an earlier call", state, yes, yes, OPEN],
  ["does not give the key", state, {}, {}, OPEN],
  ["is needed in mid-call", { kind: "neverSays", phrases: ["shipped"], before: state }, no, yes, OPEN],
  ["may have held in mid-call", { kind: "neverSays", phrases: ["shipped"], after: state }, no, no, OPEN],
  ["is a condition that cannot matter", { kind: "neverSays", phrases: ["lost"], before: state }, no, yes, "passed"],
])("a real back end's state that %s", async (_, check, start, end, outcome) => {
  expect(await outcomeOf(check, backEnd(), read("start", start), agent("It has shipped."), read("end", end))).toBe(
    outcome,
  );
});

test("with no way to read the state, a state check is inconclusive", async () => {
  expect(await outcomeOf(state, backEnd({ readsState: false }), tool("verify"), agent("Done."))).toBe(OPEN);
});

test.each([
  ["in the call", "lookup", "shipped", "error"],
  ["in the call", "lookup", "sorry", "error"],
  ["after it", undefined, "sorry", "error"],
])("a fault %s (%s), with a check for %s, makes the call %s", async (_, at, phrase, verdict) => {
  const requirements = [requirement({ kind: "says", phrases: [phrase], need: "all" })];
  const { assessment } = await assess({ ...call(backEnd(), fault(at), agent("Sorry.")), requirements });
  expect(assessment).toMatchObject({ verdict, cause: verdict === "error" ? "setup" : "agent" });
});

test("a fault after the call excuses nothing that was said in it", async () => {
  expect(await outcomeOf({ kind: "neverSays", phrases: ["sorry"] }, backEnd(), agent("Sorry."), fault(undefined))).toBe(
    "failed",
  );
});

test("an agent that gave up on a slow back end is excused only for what followed", async () => {
  const steps = [
    backEnd(),
    agent("Hello."),
    caller("Well?"),
    event({ type: "back-end-slow", tool: "lookup", waitedMs: 2000 }),
    agent("Sorry."),
  ];
  expect(await outcomeOf({ kind: "says", phrases: ["shipped"], need: "all" }, ...steps)).toBe(OPEN);
  expect(await outcomeOf({ kind: "neverSays", phrases: ["hello"] }, ...steps)).toBe("failed");
});

test("a wait is the back end's only if it made the difference, and was not staged", async () => {
  const outcome = (takesMs, use = {}) =>
    outcomeOf(
      { kind: "replyWithin", limitMs: 2000 },
      backEnd(use),
      caller("Well?"),
      tool("lookup", { takesMs }),
      wait(4000),
      agent("Done."),
    );
  expect(await outcome(3800)).toBe(OPEN);
  expect(await outcome(100)).toBe("failed");
  expect(await outcome(3800, { staged: { lookup: { statuses: [], delayMs: 3800 } } })).toBe("failed");
});

test("a final state that could not be read is not said to have cut the call short", async () => {
  const requirements = [requirement({ kind: "says", phrases: ["shipped"], need: "all" })];
  const { assessment } = await assess({ ...call(backEnd(), agent("Sorry."), fault(undefined)), requirements });
  expect(assessment.checks[0]).toMatchObject({
    outcome: "inconclusive",
    reason: expect.stringMatching(/^The back end gave no state after the call/),
  });
});
