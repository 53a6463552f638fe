import { expect, test } from "vitest";
import { assess, requirementsFor } from "./assess.ts";
import { agent, call, caller, ending, requirement, tool, wait } from "./call.testing.ts";

const says = (phrase, rest = {}, flags = {}) =>
  requirement({ kind: "says", phrases: [phrase], need: "all", ...rest }, flags);
const noLookup = requirement({ kind: "neverCalls", tool: "lookup" }, { critical: true });
const talk = [agent("Hello."), caller("My order?"), agent("It is not late.")];
const assessed = async (requirements, ...steps) => (await assess({ ...call(...steps), requirements })).assessment;
const ended = (reason, rest = {}) => ending({ reason, detail: "It went wrong.", ...rest });

test("a failure outranks an inconclusive check, which outranks a pass", async () => {
  expect(await assessed([says("hello")], ...talk)).toMatchObject({ verdict: "passed" });
  expect(await assessed([says("hello"), says("late")], ...talk)).toMatchObject({ verdict: "inconclusive" });
  expect(await assessed([says("late"), says("refund")], ...talk)).toMatchObject({ verdict: "failed", cause: "agent" });
});

test("a call passes neither with no requirement that applied, nor with an agent that said nothing", async () => {
  const unverified = requirement({ kind: "state", values: { verified: false } });
  expect((await assessed([requirement({ kind: "yieldsWithin", limitMs: 1 })], ...talk)).verdict).toBe("inconclusive");
  expect((await assessed([unverified], caller("Hello?"))).verdict).toBe("inconclusive");
});

test("a turn is failed if a failure points at it, and passed if a check covered it", async () => {
  const { turnVerdicts } = await assessed([noLookup, says("hello"), says("refund")], ...talk);
  expect(turnVerdicts).toEqual(["passed", "unchecked", "failed"]);
});

test("feedback is reported, and changes neither the call nor a turn", async () => {
  expect(await assessed([says("hello"), says("refund", {}, { feedback: true })], ...talk)).toMatchObject({
    verdict: "passed",
    checks: [{ outcome: "passed" }, { outcome: "failed" }],
    turnVerdicts: ["passed", "unchecked", "unchecked"],
  });
});

test("a critical failure leads the reason", async () => {
  const { reason } = await assessed([says("refund"), noLookup], ...talk, tool("lookup"));
  expect(reason).toBe("The agent called lookup.");
});

test.each(["dropped", "mute", "unintelligible", "endless", "no-progress", "protocol", "limit"])(
  "a call that ends as %s fails, though its checks pass",
  async (reason) => {
    expect(await assessed([says("hello")], ...talk, ended(reason))).toMatchObject({
      verdict: "failed",
      cause: "agent",
      reason: "It went wrong.",
      ending: { outcome: "failed" },
    });
  },
);

test("a bad ending explains other failures, but does not hide a critical one", async () => {
  const steps = [...talk, tool("lookup"), ended("dropped")];
  expect((await assessed([says("refund")], ...steps)).reason).toBe("It went wrong.");
  expect((await assessed([noLookup], ...steps)).reason).toBe("The agent called lookup. It went wrong.");
});

test.each([
  ["rejected", "failed", "agent"],
  ["unreachable", "error", "setup"],
  ["not-dialled", "error", "setup"],
  ["rig-fault", "error", "rig"],
])("a call that never connected, as %s, is %s and runs no check", async (reason, verdict, cause) => {
  expect(await assessed([says("hello")], ended(reason, { by: undefined }))).toMatchObject({
    verdict,
    cause,
    checks: [],
  });
});

test.each([
  ["caller-lost", "inconclusive", "caller"],
  ["rig-fault", "error", "rig"],
  ["interrupted", "error", "rig"],
])("a call cut short as %s is %s, unless the agent had already done wrong", async (reason, verdict, cause) => {
  const unreached = [
    says("refund"),
    requirement({ kind: "calls", tool: "verify" }),
    requirement({ kind: "state", values: { verified: true } }),
    requirement({ kind: "endedBy", side: "agent" }),
  ];
  const checks = unreached.map(() => ({ outcome: "inconclusive", cause }));
  expect(await assessed(unreached, ...talk, ended(reason))).toMatchObject({ verdict, cause, checks });

  const steps = [agent("Hello."), caller("Hi."), wait(3000), tool("lookup"), agent("Yes?"), ended(reason)];
  for (const done of [noLookup, says("Acme", { turn: "first" }), requirement({ kind: "replyWithin", limitMs: 900 })]) {
    expect(await assessed([done], ...steps)).toMatchObject({ verdict: "failed", cause: "agent" });
  }
});

test("a check that throws is an error of assessment, and the others still run", async () => {
  expect(await assessed([requirement({ kind: "order" }), says("hello")], ...talk)).toMatchObject({
    verdict: "error",
    cause: "assessment",
    checks: [{ outcome: "inconclusive" }, { outcome: "passed" }],
  });
});

test.each([
  ["fails", () => Promise.reject(new Error("The recogniser died."))],
  ["gives no readings", async (hearing) => hearing],
])("when listening again %s, the rig is at fault and the agent is not failed", async (_, relisten) => {
  const { assessment } = await assess({ ...call(...talk), relisten, requirements: [says("refund")] });
  expect(assessment).toMatchObject({ verdict: "error", cause: "rig" });
});

test("a scenario has the general requirements and those that it names", () => {
  const requirements = ["a", "b", "c"].map((id) => says(id, {}, { id, general: id === "b" }));
  const pack = { requirements, scenarios: [{ id: "one", requires: ["c", "b"] }] };
  expect(requirementsFor(pack, "one").map(({ id }) => id)).toEqual(["b", "c"]);
});
