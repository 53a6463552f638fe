import { afterAll, beforeAll, expect, test } from "vitest";
import { openPack } from "../../app/packs.ts";
import { openSpeech } from "../../app/speech.ts";
import { overheard, reference } from "../../simulators/copilot/virtual.testing.ts";
import { referenceCopilot } from "../copilot.testing.ts";
import { troubles } from "../sidetone.testing.ts";

const { pack } = await openPack("copilot");
const speech = openSpeech();
beforeAll(() => speech.prepare());
afterAll(() => speech.close());

test.each([
  [[], []],
  [["late"], ["suggests"]],
  [["duplicates"], ["neverDuplicates"]],
  [["wrong-facts"], ["cardFacts"]],
  [["unwanted"], ["staysSilent"]],
  [["ignores-permissions"], ["withinPermissions"]],
  [["never-withdraws"], ["withdraws"]],
])("on audio, in virtual time, the defects %j fail %j", async (defects, kinds) => {
  const open = new Set();
  for (const { id } of pack.scenarios) {
    const { assessment } = await overheard(pack, id, reference(defects, speech.recogniser), speech);
    for (const { requirement, outcome } of assessment.checks) {
      const { kind } = pack.requirements.find((each) => each.id === requirement).check;
      if (outcome === "failed" || outcome === "inconclusive") open.add(`${kind} ${outcome}`);
    }
  }

  expect([...open]).toEqual(kinds.map((kind) => `${kind} failed`));
});

test("the reference copilot passes the shipped pack as text and as audio, in real time", async () => {
  const { code, report } = await (await referenceCopilot({}, [])).run("copilot");

  expect(troubles(report)).toEqual([]);
  expect([code, report.calls.length]).toEqual([0, 8]);
});
