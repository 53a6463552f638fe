import { describe, expect, test } from "vitest";
import { agent, call, caller, job, outcomeOf, resultOf, tool, unclaimed, wait } from "./call.testing.ts";

const verify = (rest = {}) =>
  tool("verify", { args: { code: "0413" }, result: { ok: true }, state: { verified: true }, ...rest });
const refused = verify({ args: { code: "413" }, result: { ok: false }, state: undefined });
const lookup = tool("lookup");
const calls = { kind: "calls", tool: "verify", with: { code: "0413" }, times: { min: 1, max: 1 } };
const neverCalls = { kind: "neverCalls", tool: "lookup" };
const order = { kind: "order", items: [{ tool: "verify", returned: { ok: true } }, { tool: "lookup" }] };
const state = { kind: "state", values: { verified: true } };

describe.each([
  {
    check: calls,
    cases: [
      ["it is called as asked", "passed", [verify()]],
      ["it is answered with an error", "passed", [verify({ status: 503 })]],
      ["it is not called", "failed", []],
      ["the arguments differ", "failed", [refused]],
      ["it is called too often", "failed", [verify(), verify()]],
      ["an unclaimed request may have been the call", "inconclusive: setup", [unclaimed("verify")]],
      ["an unclaimed request may have been one too many", "inconclusive: setup", [verify(), unclaimed("verify")]],
      ["an unclaimed request was for another tool", "passed", [verify(), unclaimed("lookup")]],
    ],
  },
  {
    check: neverCalls,
    cases: [
      ["it is not called", "passed", [verify()]],
      ["it is called and refused", "failed", [tool("lookup", { status: 404 }), unclaimed("lookup")]],
      ["an unclaimed request may have been the call", "inconclusive: setup", [unclaimed("lookup")]],
    ],
  },
  {
    check: order,
    cases: [
      ["the calls are in order", "passed", [refused, verify(), lookup]],
      ["the later one also came first", "failed", [lookup, verify(), lookup]],
      ["the earlier one returned something else", "failed", [refused, lookup]],
      ["the earlier one had yet to answer", "failed", [verify({ takesMs: 900 }), wait(100), lookup]],
      ["the last never ran", "not-applicable", [verify()]],
      ["an unclaimed request may have been the earlier", "inconclusive: setup", [unclaimed("verify"), lookup]],
      ["an unclaimed request may have come too soon", "inconclusive: setup", [unclaimed("lookup"), verify()]],
      ["an unclaimed request came too late to help", "failed", [lookup, unclaimed("verify")]],
    ],
  },
  {
    check: state,
    cases: [
      ["it ends with the values", "passed", [verify()]],
      ["it never had them", "failed", [refused]],
      ["it lost them again", "failed", [verify(), tool("reset", { state: { verified: false } })]],
      ["an unclaimed request could have set them", "inconclusive: setup", [unclaimed("verify")]],
      ["an unclaimed request could not have set them", "failed", [unclaimed("lookup")]],
      ["an unclaimed request could not have undone them", "passed", [verify(), unclaimed("verify")]],
    ],
  },
])("$check.kind", ({ check, cases }) => {
  test.each(cases)("when %s it is %s", async (_, outcome, steps) => {
    expect(await outcomeOf(check, agent("Hello."), ...steps)).toBe(outcome);
  });

  test("it is inconclusive when the rig served no tools, or the agent never reached them", async () => {
    const unseen = { ...call(agent("Hello.")), run: { worldReached: false, wholeTurns: [] } };
    for (const built of [unseen, call(job({ world: undefined }), agent("Hello."))]) {
      const reason = expect.stringContaining("world.listen");
      expect(await resultOf(check, built)).toMatchObject({ outcome: "inconclusive", cause: "setup", reason });
    }
  });
});

test("neverCalls does not pass an agent that said nothing", async () => {
  expect(await outcomeOf(neverCalls, caller("Hello?"))).toBe("inconclusive");
});

test("a tool failure points at the agent's turn for that exchange", async () => {
  const turnOf = async (...steps) =>
    (await resultOf(neverCalls, call(agent("Hello."), caller("Hi."), ...steps))).evidence[0].turn;
  expect(await turnOf(lookup, agent("It has shipped."))).toBe(2);
  expect(await turnOf(agent("One moment."), wait(200), lookup, caller("Well?"), agent("Done."))).toBe(2);
});
