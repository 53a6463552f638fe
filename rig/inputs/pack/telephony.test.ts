import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { AUDIO_CHANNEL, TRUNK, VOICE } from "../../conduct/puppet.testing.ts";
import { unfitness } from "../../runs/fitness.ts";
import { problemsOf, read, withCaller, withCheck, withSteps } from "../inputs.testing.ts";
import { TELEPHONY_ROWS } from "./telephony-checks.ts";

const withScenario = (keys) => `name: p\nscenarios:\n  - { id: a, ${keys} }\n`;
const scenarioOf = (text) => read(text).pack.scenarios[0];
const HI = "caller: { script: Hi }";

describe("the manual", () => {
  const page = readFileSync(new URL("../../../docs/telephony.md", import.meta.url), "utf8");
  const snippets = [...page.matchAll(/```yaml\n(.*?)```/gs)].map(([, snippet]) => snippet);

  test.each(snippets)("snippet %# is a pack", (snippet) => {
    const { warnings } = read(`name: p\n${snippet}`);

    expect(snippet.includes("requirements:") ? warnings : []).toEqual([]);
  });

  test.each(Object.keys(TELEPHONY_ROWS))("shows %s", (check) => {
    expect(snippets.join()).toContain(`${check}:`);
  });
});

test("changes are read in any spelling, and in the order in which they are made", () => {
  const { caller } = scenarioOf(withSteps("- { Change: Move_Port, codec: g.722, HOLD: 2 s, say: Hi }"));

  expect(caller.steps[0].changes).toEqual([
    { kind: "hold", direction: "sendonly", lengthMs: 2000 },
    { kind: "codec", codec: "G722" },
    { kind: "move-port" },
  ]);
});

test("a list of answers changes the call once, and a confirm can change it too", () => {
  const replies = "opening: Hi\nreplies: [{ asked: code, hold: 1s, say: [a, b] }, { confirm: code, codec: Other }]";
  const [answer, confirm] = scenarioOf(withCaller(replies)).caller.replies;

  expect(answer.steps.map(({ changes }) => changes?.length)).toEqual([1, undefined]);
  expect(confirm.changes).toEqual([{ kind: "codec", codec: "other" }]);
});

test.each(["+15550199", "012345", "tel:+1-555-0199"])("the unquoted target %s stays as typed", (target) => {
  expect(read(withCheck(`transfers: ${target}`)).pack.requirements[0].check).toEqual({ kind: "transfers", target });
});

test.each([
  [withSteps("- { hold: 5s }"), /hold is no step by itself. Add what the caller does next/],
  [withSteps("- hold:5s"), /would be read aloud/],
  [withSteps("- { hold: 5, say: Hi }"), /has no unit/],
  [withSteps("- { hold: 5s, say: Hi, interrupt: 1s }"), /A step that interrupts cannot have hold/],
  [withSteps("- { change: moveprt, say: Hi }"), /Did you mean “move-port”/],
  [withSteps("- { codec: G729, say: Hi }"), /is not a codec/],
  [withSteps("- { say: Hi, cause: 16 }"), /Use cause with hangUp/],
  [withSteps("- { hangUp: true, cause: 486 }"), /write \{ sip: 486 \}/],
  [withSteps('- { keys: "{pin}", say: Hi }'), /There is no fact “pin”/],
  [withSteps('- { keys: "1", say: Hi, silence: 1s }'), /both say and silence/],
  [withCheck("transfers: false"), /Write neverTransfers: true/],
  [withCheck("transfers: the front desk"), /cannot be dialled/],
  [withCheck("hangUpCause: {}"), /names no cause/],
  [withScenario(`transfer: engaged, ${HI}`), /is not the outcome of a transfer/],
  [withScenario(`pickUp: voicemail, ${HI}`), /nobody talks to the agent/],
  [withScenario("pickUp: { as: busy, greeting: Hi }"), /busy takes no greeting/],
  [withScenario("pickUp: person"), /“caller” is missing/],
  [withScenario("tags: a"), /“caller” is missing/],
])("mistake %# gets one problem, matching %s", (text, problem) => {
  expect(problemsOf(() => read(text))).toEqual([expect.stringMatching(problem)]);
});

test.each([
  ["caller: { script: { hold: 1s, say: Hi } }", TRUNK, VOICE, /cannot signal the hold/],
  ["caller: { script: { hangUp: true, cause: 17 } }", TRUNK, VOICE, /carries no cause/],
  ['caller: { script: { keys: "1", say: Hi } }', VOICE, { ...VOICE, keys: false }, /no keys/],
  [`transfer: busy, ${HI}`, TRUNK, VOICE, /no transfers/],
  ["pickUp: busy", { ...TRUNK, picksUp: true }, TRUNK, /the rig dials/],
  [HI, TRUNK, { ...TRUNK, picksUp: true }, /no pickUp/],
])("%s is left out where the channel cannot do it", (keys, able, unable, reason) => {
  const scenario = scenarioOf(withScenario(keys));

  expect(unfitness(scenario, AUDIO_CHANNEL, able)).toBeUndefined();
  expect(unfitness(scenario, AUDIO_CHANNEL, unable)).toMatch(reason);
});

test.each([
  ["answersHold: true", "say: Hi", /never applies.*Give the scenario a hold/],
  ["voicemail: either", "say: Hi", /pickUp: voicemail/],
  ["answersHold: true", "hold: 10min, say: Hi", /outlast the call's limit/],
])("%s with the step { %s } draws a warning", (check, step, warning) => {
  const scenario = `{ id: a, requires: r, caller: { script: [{ ${step} }] } }`;
  const { warnings } = read(`name: p\nrequirements: { r: { expect: x, ${check} } }\nscenarios: [${scenario}]`);

  expect(warnings.map(({ cause, cure }) => `${cause} ${cure}`)).toEqual([expect.stringMatching(warning)]);
});
