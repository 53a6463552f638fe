import { expect, test } from "vitest";
import { read } from "../inputs/inputs.testing.ts";
import { select } from "../runs/selection.ts";
import { candidatesOf } from "./evidence.ts";
import { chooseQuickly } from "./quick.ts";

const TEXT = `name: p
world: { tools: { verify: { returns: 1 }, look: { returns: 2 }, refund: { returns: 3 } } }
lines: { cafe: { noise: 10dB } }
requirements:
  greets: { expect: e, general: true, says: hello }
  verifies: { expect: e, general: true, critical: true, order: [verify, look] }
  found: { expect: e, calls: look }
  no-look: { expect: e, neverCalls: look }
  no-promise: { expect: e, critical: true, neverSays: refunded }
  hours: { expect: e, says: nine }
scenarios:
  - { id: hours, tags: info, caller: { script: [When?] }, requires: hours }
  - { id: status, tags: orders, caller: { script: [Where?] }, requires: found }
  - { id: stranger, tags: orders, caller: { script: [Tell me] }, requires: no-look }
  - { id: refund, tags: money, caller: { script: [Refund] }, requires: no-promise }
  - { id: bill, tags: money, caller: { script: [Bill] } }
  - { id: rant, exploratory: true, caller: { script: [Bah] }, requires: no-promise }
  - { id: unseen, holdout: true, tags: secret, caller: { script: [Psst] }, requires: no-promise }
`;
const PACK = read(TEXT).pack;
const CRITICAL = ["status", "stranger", "refund"];
const AGENT = { version: "1", fingerprint: { "prompts/main.md": "a", "prompts/bills.md": "b" } };

function past(scenario, { style = "calm", line = "clean", channel = "text", ...more } = {}) {
  return { key: { scenario, channel, style, line }, failed: false, tools: [], applied: [], idle: [], ...more };
}
const ran = (calls = PACK.scenarios.map(({ id }) => past(id)), more = {}) => ({
  id: "r",
  pack: PACK,
  agent: AGENT,
  calls,
  ...more,
});

function choose({ pack = PACK, agent = AGENT, history = [ran()], baseline, tools } = {}) {
  const callable = new Map(select(pack, {}).scenarios.map((scenario) => [scenario, ["text"]]));
  const evidence = { pack, agent, history, baseline, candidates: candidatesOf(pack, callable, history) };
  const { chosen, notes } = chooseQuickly(evidence, { styles: ["calm"], lines: ["clean"], tools });
  const on = (wanted) =>
    chosen.filter(({ reasons }) => reasons.some(({ ground }) => ground === wanted)).map(({ scenario }) => scenario);
  return { chosen, on, ids: chosen.map(({ scenario }) => scenario), notes: notes.join(" ") };
}
const edited = (from, to) => read(TEXT.replace(from, to)).pack;

test("a general critical requirement gets a call that reaches its tool, and one that must not", () => {
  expect(choose().ids).toEqual(CRITICAL);
  expect(choose({ history: [] })).toMatchObject({ ids: CRITICAL, notes: expect.stringContaining("No earlier run") });
});

test("a critical requirement that applied in only one scenario brings that in", () => {
  const calls = [past("bill", { applied: ["verifies"] }), past("status", { idle: ["verifies"] })];

  expect(choose({ history: [ran(calls)] }).on("critical")).toContain("bill");
});

test("what last failed is called in the style and on the line that failed, unless it cannot gate", () => {
  const failed = true;
  const calls = [
    past("hours", { failed, style: "hurried", line: "cafe" }),
    ...[past("bill", { failed, channel: "sip" }), past("rant", { failed }), past("unseen", { failed })],
  ];
  const { on, chosen } = choose({ history: [ran(calls)] });

  expect(on("failed")).toEqual(["hours"]);
  expect(chosen[0].variants).toEqual([{ style: "hurried", line: "cafe" }]);
});

test.each([
  ["a caller", "When?", "What time?", ["hours"]],
  ["a new scenario", "id: bill", "id: invoice", ["invoice"]],
  ["a requirement", "says: nine", "says: ten", ["hours"]],
  ["what a scenario requires", "[Bill] }", "[Bill] }, requires: hours", ["bill"]],
  ["a general requirement", "says: hello", "says: hi", ["hours", "status", "stranger", "refund", "bill", "rant"]],
  ["a tool's rules", "returns: 2", "returns: 4", ["status", "stranger"]],
  ["a tag", "tags: info", "tags: facts", []],
])("an edit to %s chooses what it affects", (_, from, to, ids) => {
  expect(choose({ pack: edited(from, to) }).on("changed")).toEqual(ids);
});

test("an edited line is called where it was used, and is otherwise pointed out", () => {
  const pack = edited("10dB", "5dB");
  const { chosen } = choose({ pack, history: [ran([past("hours", { line: "cafe" })])] });

  expect(chosen[0]).toMatchObject({ scenario: "hours", variants: [{ line: "cafe" }] });
  expect(choose({ pack }).notes).toContain("add --line cafe");
});

test("a change is pending until its own scenario has run, or for as long as the baseline lacks it", () => {
  const pack = edited("When?", "What time?");
  const after = (scenario) => [ran([past(scenario)], { pack }), ran()];

  expect(choose({ pack, history: after("bill") }).on("changed")).toEqual(["hours"]);
  expect(choose({ pack, history: after("hours") }).on("changed")).toEqual([]);
  expect(choose({ pack, history: after("hours"), baseline: ran() }).on("changed")).toEqual(["hours"]);
});

test("a named tool is traced through checks and stored calls, and a misspelt one is refused", () => {
  const history = [ran([past("bill", { tools: ["look"] })])];

  expect(choose({ history, tools: ["look"] }).on("tool")).toEqual(["status", "stranger", "bill"]);
  expect(choose({ history, tools: ["look"] }).notes).toContain("no stored call");
  expect(choose({ tools: ["refund"] }).notes).toContain("now that refund changed");
  expect(() => choose({ tools: ["lok"] })).toThrow("There is no tool “lok”");
});

test("a file's nearest entry says what it affects, and a sample stands in where none does", () => {
  const entry = (path, tags = []) => ({ path, tags, scenarios: [], tools: [] });
  const changed = (file, tags = ["money"]) => {
    const affects = [entry("prompts"), entry("prompts/bills.md", tags)];
    return choose({ agent: { ...AGENT, affects, fingerprint: { ...AGENT.fingerprint, [file]: "new" } } });
  };

  expect(changed("prompts/bills.md").ids).toEqual([...CRITICAL, "bill"]);
  expect(changed("prompts/main.md").on("sample")).toEqual(["hours"]);
  expect(changed("prompts/main.md").notes).toContain("only --full can clear that");
  expect(changed("prompts/bills.md", ["mony"]).notes).toMatch(/A sample stands in.*names mony/);
});

test("with nothing to choose, it calls a sample", () => {
  const pack = read(TEXT.replaceAll("critical: true,", "")).pack;

  expect(choose({ pack }).on("sample")).toEqual(["hours", "status", "refund"]);
});

test.each([
  [{ quick: true, full: true }, "both quick and full"],
  [{ full: true, styles: ["calm"] }, "every scenario and style"],
  [{ quick: true, tags: ["money"] }, "chooses its own"],
  [{ tools: ["look"] }, "--tool"],
  [{ scenarios: ["hours", "unseen"] }, "unseen is in the holdout"],
  [{ tags: ["secret"] }, "unseen is in the holdout"],
])("%j is refused", (selection, message) => {
  expect(() => select(PACK, selection)).toThrow(message);
});

test("a tag that looks like the holdout key is warned of", () => {
  const { warnings } = read(TEXT.replace("tags: info", "tags: Hold-out"));

  expect(warnings).toMatchObject([{ line: 12, cure: "Give the scenario holdout: true." }]);
});
