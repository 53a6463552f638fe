import { expect, test } from "vitest";
import { gateView } from "../../reports/views/gate.ts";
import { applyGate } from "../gate/gate.ts";
import { DEFAULT_GATE } from "../model/gate.ts";
import { compare } from "./compare.ts";
import { calls, compared, run, scenarios } from "./runs.testing.ts";

const healthy = (count) => scenarios(count, (where) => calls(20, 0, where));

test("a scenario that the candidate's channel cannot run is a doubt, and one that was not chosen is none", () => {
  const before = healthy(2);
  const edit = (after, earlier) => {
    after.pack = earlier.pack;
    after.leftOut = [{ scenario: "s1", channel: before[0].key.channel, reason: "it carries no keys" }];
  };
  expect(compared(before, healthy(1), { edit })).toMatchObject({ verdict: "uncertain", doubts: [{ of: "lost" }] });
  expect(compared(before, healthy(1)).doubts).toEqual([]);
});

test("a critical requirement that stopped applying is a doubt", () => {
  const edit = (after) => {
    for (const each of after.pack.requirements) each.critical = each.id === "gives-status";
  };
  const never = calls(20, 0, { outcomes: { "gives-status": "not-applicable" } });
  expect(compared(calls(20), never, { edit }).doubts).toContainEqual({
    of: "lost",
    detail: expect.stringContaining("gives-status"),
  });
  expect(compared(never, never, { edit }).doubts.map(({ of }) => of)).not.toContain("lost");
});

test("the gate says what it did not compare, and does not ship without a channel that the baseline had", () => {
  const [baseline, candidate] = [run("before", healthy(2)), run("after", healthy(1))];
  const { channels } = baseline.run.agent;
  channels.push({ ...channels[0], name: "spare" });
  const { comparison } = compare(baseline, candidate);
  const terms = { gate: DEFAULT_GATE, today: "2030-01-01", baseline: "wanted" };
  const viewOf = (everyChannel) => gateView(applyGate([{ ...candidate, comparison }], { ...terms, everyChannel }));
  expect(viewOf(false)).toMatchObject({ verdict: "ship", alerts: [expect.stringMatching(/NOT ALL COMPARED.*s1/)] });
  expect(viewOf(true)).toMatchObject({ verdict: "cannot-tell", headline: expect.stringContaining("spare") });
});
