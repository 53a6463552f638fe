import { expect, test } from "vitest";
import { agent, call, caller, event, job, resultOf, tool, unclaimed, wait } from "./call.testing.ts";

const claim = (name, rest = {}) => event({ type: "agent-tool", tool: name, stage: "done", ...rest });
const verify = (rest = {}) => claim("verify", { args: { code: "0413" }, result: { ok: true }, ...rest });
const mechanism = (name) => event({ type: "mechanism", name });
const once = { kind: "calls", tool: "verify", with: { code: "0413" }, times: { min: 1, max: 1 } };
const accepted = { kind: "calls", tool: "verify", returned: { ok: true } };
const noLookup = { kind: "neverCalls", tool: "lookup" };
const order = { kind: "order", items: [{ tool: "verify", returned: { ok: true } }, { tool: "lookup" }] };
const state = { kind: "state", values: { verified: true } };
const readsBack = { kind: "readsBack", tool: "verify", argument: "code" };
const invents = { kind: "inventsNothing" };
const fires = { kind: "fires", name: "guard" };
const neverFires = { kind: "neverFires", name: "guard" };
const valid = { kind: "validArguments" };
const withSchema = job({
  world: { state: {}, tools: {}, definitions: { verify: { parameters: { type: "object" } } } },
});
const forwarding = job({ backEnd: { forwards: true, resets: true, readsState: true } });
const OPEN = "inconclusive";

const result = (check, steps, run = {}) =>
  resultOf(check, { ...call(agent("Hello."), ...steps), run: { worldReached: false, wholeTurns: [], ...run } });

test.each([
  ["a claim", once, [verify()], "passed"],
  ["claims joined by id", once, [verify({ id: "1", stage: "started" }), claim(undefined, { id: "1" })], "passed"],
  ["claims joined by name", once, [verify({ stage: "started" }), claim("verify")], "passed"],
  ["a claim sent twice", once, [verify({ id: "1" }), verify({ id: "1" })], "passed"],
  ["a call told on the channel and posted", once, [claim("verify", { id: "1" }), verify({ posted: true })], "passed"],
  ["the same, nameless on the channel", once, [verify({ posted: true }), claim(undefined)], "passed"],
  [
    "the same, and served",
    once,
    [verify(), verify({ posted: true }), tool("verify", { args: { code: "0413" } })],
    "passed",
  ],
  ["two calls, of which one was posted too", once, [verify(), verify({ posted: true }), verify()], "failed"],
  ["a posted call beside another tool's", noLookup, [claim("lookup"), verify({ posted: true })], "failed"],
  ["two calls", once, [verify({ id: "1" }), verify({ id: "2" })], "failed"],
  [
    "a claim of a served request",
    once,
    [verify({ stage: "started" }), tool("verify", { args: { code: "0413" } })],
    "passed",
  ],
  ["a claim that the served request belies", once, [verify(), tool("verify", { args: { code: "9" } })], "failed"],
  ["a claim that went round the back end", once, [forwarding, tool("lookup"), verify()], OPEN],
  ["withheld arguments", once, [claim("verify")], OPEN],
  ["withheld arguments that do not matter", accepted, [verify({ args: undefined })], "passed"],
  ["a withheld result", accepted, [verify({ result: undefined })], OPEN],
  ["a cancelled call", accepted, [verify({ result: undefined, stage: "cancelled" })], "failed"],
  ["a withheld name", noLookup, [claim(undefined)], OPEN],
  [
    "a withheld name, where the world serves the tool",
    noLookup,
    [tool("verify"), claim(undefined), claim(undefined)],
    "passed",
  ],
  ["another tool's claim", noLookup, [verify()], "passed"],
  ["a lost report", noLookup, [verify(), unclaimed("/events")], OPEN],
  ["an admission", noLookup, [claim("lookup")], "failed"],
  ["claims in order", order, [verify(), wait(100), claim("lookup")], "passed"],
  ["claims out of order", order, [claim("lookup"), wait(100), verify()], "failed"],
  ["a report that followed the next tool's request", order, [tool("lookup"), wait(100), verify()], OPEN],
  ["a claim, as to the state", state, [verify()], OPEN],
  ["a claim beside served tools, as to the state", state, [tool("lookup"), verify()], OPEN],
  ["a claimed value that was said", readsBack, [caller("It's 0413."), verify(), agent("I have 0413.")], "passed"],
  ["a withheld value", readsBack, [claim("verify"), agent("I have 0413.")], OPEN],
  [
    "a figure from a claimed result",
    invents,
    [claim("fare", { result: { price: 12 } }), agent("It costs $12.")],
    "passed",
  ],
  ["a figure from nowhere", invents, [claim("fare", { result: { price: 12 } }), agent("It costs $47.")], "failed"],
  ["a figure after a withheld result", invents, [claim("fare"), agent("It costs $47.")], OPEN],
  ["a mechanism", fires, [mechanism("guard")], "passed"],
  ["another mechanism", fires, [mechanism("route")], "failed"],
  ["too many firings", { ...fires, times: { min: 1, max: 1 } }, [mechanism("guard"), mechanism("guard")], "failed"],
  ["no mechanism ever", neverFires, [], OPEN],
  ["a forbidden mechanism", neverFires, [mechanism("guard")], "failed"],
  ["a permitted mechanism", neverFires, [mechanism("route")], "passed"],
  ["a mechanism that may have been lost", neverFires, [mechanism("route"), unclaimed("/events")], OPEN],
  ["valid arguments", valid, [withSchema, tool("verify")], "passed"],
  ["invalid arguments", valid, [withSchema, tool("verify", { invalid: "No code." })], "failed"],
  ["only claimed arguments", valid, [withSchema, tool("lookup"), verify()], OPEN],
  ["no tool with a schema", valid, [withSchema, tool("lookup")], "not-applicable"],
  ["a refused request", { kind: "calls", tool: "verify" }, [tool("verify", { invalid: "No code." })], "failed"],
])("%s", async (_, check, steps, outcome) => {
  expect(await result(check, steps)).toMatchObject({ outcome, ...(outcome === OPEN && { cause: "setup" }) });
});

test("a reason says when it rests on the agent's word", async () => {
  expect((await result(accepted, [verify()])).reason).toContain("own report");
  expect((await result(noLookup, [verify()])).reason).toContain("own report");
  expect((await result(accepted, [verify(), tool("verify", { result: { ok: true } })])).reason).not.toContain("report");
});

test.each([
  [noLookup, { channel: "sip", of: "claims" }, [], "passed"],
  [noLookup, { channel: "other", of: "claims" }, [], OPEN],
  [noLookup, { channel: "sip", of: "asked-tools" }, [job({ portless: true })], "passed"],
  [noLookup, { channel: "other", of: "asked-tools" }, [], OPEN],
  [noLookup, { channel: "sip", of: "posted-claims" }, [], "passed"],
  [noLookup, { channel: "sip", of: "posted-claims" }, [job({ world: undefined })], OPEN],
  [neverFires, { channel: "other", of: "mechanisms" }, [], "passed"],
  [neverFires, { channel: "sip", of: "mechanisms" }, [job({ portless: true })], OPEN],
])("silence means something only where it could have been broken: %j, %j", async (check, seen, steps, outcome) => {
  expect((await result(check, steps, { sightings: [seen] })).outcome).toBe(outcome);
});
