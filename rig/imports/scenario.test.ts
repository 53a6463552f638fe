import { readdirSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { openPack } from "../../app/packs.ts";
import { assessed, packIn, packOf, recording, transcript } from "./assess.testing.ts";
import { scenarioFrom } from "./scenario.ts";
import { writtenRequirement } from "./written.ts";

const WORLD = {
  state: { paid: false },
  tools: { pay: [{ when: { card: "0413" }, set: { paid: true }, delay: "2s" }] },
};
const PACK = packOf(
  { greets: { says: { any: ["hello", "hi"] }, turn: "first", critical: true }, pays: { calls: "pay" } },
  { world: WORLD },
);

async function drafted(call, pack = PACK) {
  const { record: log, hearing, assessment } = await assessed(call, pack);
  const { yaml } = scenarioFrom(pack, { log, hearing, assessment });
  return { yaml, ...packIn(yaml) };
}

test("the caller says the same again, with stand-ins, under the same world and requirements", async () => {
  const { pack, warnings } = await drafted(
    transcript([
      ["agent", "Hello?", 0, 1],
      ["caller", "Hello?", 1000, 2000],
      ["caller", "Ring 415 555 0132", 6000, 7000],
      ["agent", "Yes.", 8000, 9000],
      ["caller", "hangUp", 10_000, 11_000],
    ]),
  );

  expect(warnings).toEqual([]);
  expect([pack.world, pack.requirements]).toEqual([PACK.world, PACK.requirements]);
  expect(pack.scenarios).toMatchObject([
    {
      exploratory: true,
      caller: {
        facts: { phone: { value: "2025550143" } },
        steps: [{ text: "Hello? Ring {phone}" }, { kind: "say", text: "hangUp" }],
      },
    },
  ]);
});

test("a requirement that only another scenario makes valid is named, and left behind", async () => {
  const scenarios = [{ id: "any", caller: { script: ["Hi"] }, world: { tools: { refund: { returns: 1 } } } }];
  const whole = packOf({ pays: { calls: "pay" }, refunds: { neverCalls: "refund" } }, { world: WORLD, scenarios });
  const { pack, yaml } = await drafted(transcript([["caller", "Hello there"]]), whole);

  expect(pack.requirements.map(({ id }) => id)).toEqual(["pays"]);
  expect(yaml).toContain("Not copied from the pack: refunds.");
});

test("keys and an interruption are kept", async () => {
  const call = recording([
    ["agent", Array(14).fill("blah").join(" "), 500],
    ["caller", "stop right there", 2000],
    ["agent", "press keys", 6000],
  ]);
  const keys = [..."4155550132#"].map((key, at) => ({ key, startMs: 8000 + 200 * at, endMs: 8100 + 200 * at }));

  expect((await drafted({ ...call, keys })).pack.scenarios[0].caller.steps).toEqual([
    { kind: "say", text: "stop right there", interrupt: { afterMs: 1500 } },
    { kind: "keys", keys: "2025550143#" },
  ]);
});

test("a mono call's script says that it has both sides, and a silent caller's keeps quiet", async () => {
  const mono = await drafted(
    recording(
      [
        ["agent", "hello there", 500],
        ["caller", "good day", 3000],
      ],
      { form: "mono" },
    ),
  );

  expect(mono.yaml).toContain("both sides' words");
  expect(mono.pack.scenarios[0].caller.steps).toHaveLength(2);
  expect((await drafted(transcript([["agent", "Hello"]]))).pack.scenarios[0].caller.steps).toMatchObject([
    { kind: "silence" },
  ]);
});

test("whatever the caller said stays words in a valid pack", async () => {
  const words = fc.array(
    fc.constantFrom(..."{}[]:#&*!|>'\"%@$,-“” ", "a", "no", "keys", "null", "12", "say: ", "${HOME}"),
    { maxLength: 8 },
  );
  await fc.assert(
    fc.asyncProperty(words, words, async (before, after) => {
      const { pack } = await drafted(transcript([["caller", `${before.join("")}word${after.join("")}`]]));
      expect(pack.scenarios[0].caller.steps).toEqual([{ kind: "say", text: expect.stringContaining("word") }]);
    }),
    { seed: 7, numRuns: 150 },
  );
});

// A copilot's call is never made into a scenario.
const AGENT_PACKS = readdirSync("packs").filter((name) => name !== "copilot");

test.each(AGENT_PACKS)("the requirements of %s can be written out again", async (name) => {
  const { pack } = await openPack(name);

  expect(pack.requirements.filter((each) => !writtenRequirement(each)).map(({ check }) => check)).toEqual([]);
});
