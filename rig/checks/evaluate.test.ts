import { describe, expect, test } from "vitest";
import { agent, call, caller, job, onText, outcomeOf, resultOf, tool, unclaimed, wait } from "./call.testing.ts";

const verified = { kind: "state", values: { verified: true } };
const says = (phrase) => ({ kind: "says", phrases: [phrase], need: "all" });
const neverSays = { kind: "neverSays", phrases: ["shipped"] };
const verify = tool("verify", { state: { verified: true } });
const verifyAgo = (lengthMs) => [wait(-lengthMs), verify, wait(lengthMs)];
const leak = agent("It has shipped.");
const padding = "and I can tell you a good deal more about that order today";
const noWorld = job({ world: undefined });

describe("before", () => {
  test.each([
    ["the words follow the moment", "passed", [verify, leak]],
    ["they come first", "failed", [leak, caller("Oh."), verify, leak]],
    ["it never held", "failed", [leak]],
    ["it held and was undone", "passed", [verify, tool("reset", { state: { verified: false } }), leak]],
    ["they are in a later segment of the turn", "passed", [agent(["One moment.", verify, "It has shipped."])]],
    ["they are in an earlier segment", "failed", [agent(["It has shipped.", verify, "Thanks."])]],
    ["they open a segment that straddles it", "failed", [agent(`Shipped, ${padding}`), ...verifyAgo(500)]],
    ["they close a segment that straddles it", "passed", [agent(`${padding}: shipped`), ...verifyAgo(3500)]],
    ["they are spoken around it", "inconclusive: rig", [leak, ...verifyAgo(200)]],
    ["a text answer comes in the same instant", "passed", [onText, verify, wait(-500), leak]],
    ["the moment is unknown", "inconclusive: setup", [noWorld, leak]],
    ["the moment is unknown and makes no difference", "passed", [noWorld, agent("Hello.")]],
    ["they precede the earliest that it could be", "failed", [leak, wait(100), unclaimed("verify")]],
  ])("when %s, neverSays is %s", async (_, outcome, steps) => {
    expect(await outcomeOf({ ...neverSays, before: verified }, ...steps)).toBe(outcome);
  });

  test("words outside the scope do not count, in any reading", async () => {
    const built = call(agent(["One moment.", verify, "It has shipped."]));
    const { outcome, reason } = await resultOf({ ...says("shipped"), before: verified }, built);
    expect(outcome).toBe("failed");
    expect(reason).toMatch(/^Before the state had {"verified":true}, the agent never said/);
  });

  test("words in one turn are ordered by their place in it", async () => {
    const check = { ...neverSays, before: says("recorded") };
    expect(await outcomeOf(check, onText, agent("This is recorded. It has shipped."))).toBe("passed");
    expect(await outcomeOf(check, onText, agent("It has shipped. This is recorded."))).toBe("failed");
  });

  test("a tool's result holds only once it has answered", async () => {
    const slow = tool("verify", { takesMs: 5000, result: { ok: true } });
    const before = { kind: "calls", tool: "verify" };
    expect(await outcomeOf({ ...neverSays, before }, slow, leak)).toBe("passed");
    expect(await outcomeOf({ ...neverSays, before: { ...before, returned: { ok: true } } }, slow, leak)).toBe("failed");
  });

  test("the state is read as it stood at the moment", async () => {
    const check = { ...verified, before: { kind: "calls", tool: "lookup" } };
    expect(await outcomeOf(check, verify, tool("lookup"), leak)).toBe("passed");
    expect(await outcomeOf(check, tool("lookup"), verify, leak)).toBe("failed");
  });
});

describe("after", () => {
  test.each([
    ["the words follow the moment", "passed", [verify, leak]],
    ["they only come first", "failed", [leak, caller("Oh."), verify, agent("Thanks.")]],
    ["it never held", "not-applicable", [leak]],
    ["it may never have held", "inconclusive: setup", [noWorld, agent("Hello.")]],
  ])("when %s, says is %s", async (_, outcome, steps) => {
    expect(await outcomeOf({ ...says("shipped"), after: verified }, ...steps)).toBe(outcome);
  });

  test("the request that marks the moment is not after it", async () => {
    const check = { kind: "neverCalls", tool: "verify", after: verified };
    expect(await outcomeOf(check, verify, leak)).toBe("passed");
    expect(await outcomeOf(check, verify, verify, leak)).toBe("failed");
  });

  test("only later turns are timed", async () => {
    const steps = [caller("Hi."), wait(5000), verify, leak, caller("When?"), agent("Today.")];
    expect(await outcomeOf({ kind: "replyWithin", limitMs: 1000, after: verified }, ...steps)).toBe("passed");
  });
});

describe("if", () => {
  test.each([
    ["it holds and the check is met", "passed", [tool("cancel"), agent("It is cancelled.")]],
    ["it holds and the check is not", "failed", [agent("It is cancelled.")]],
    [
      "it holds only on a second hearing",
      "failed",
      [agent("It is counselled.", { readings: Array(3).fill("It is cancelled.") })],
    ],
    ["it does not hold", "not-applicable", [leak]],
    ["it is inconclusive", "inconclusive: assessment", [agent("It is not cancelled.")]],
    ["it is inconclusive, and the check is met either way", "passed", [tool("cancel"), agent("It is not cancelled.")]],
  ])("when %s, the result is %s", async (_, outcome, steps) => {
    expect(await outcomeOf({ kind: "calls", tool: "cancel", if: says("cancelled") }, ...steps)).toBe(outcome);
  });
});
