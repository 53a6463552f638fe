import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { read } from "../../rig/inputs/inputs.testing.ts";
import { overheard, reference } from "../../simulators/copilot/virtual.testing.ts";
import { packageRoot } from "../package-root.ts";
import { provePack } from "./prove-pack.ts";

const SHIPPED = readFileSync(`${packageRoot}/packs/copilot/pack.yaml`, "utf8");

async function proofOf(text, isStored) {
  const { pack } = read(text);
  const held = isStored ? await Promise.all(pack.scenarios.map(({ id }) => overheard(pack, id, reference()))) : [];
  return provePack(pack, { stored: (id) => held.filter(({ record }) => record.job.key.scenario === id) });
}

function without(id) {
  const pack = parse(SHIPPED);
  delete pack.requirements[id];
  for (const scenario of pack.scenarios) scenario.requires = scenario.requires.filter((each) => each !== id);
  return pack;
}

test.each(["built", "stored"])("no damage to a %s call survives the shipped pack", async (from) => {
  const { verdict, gaps, scenarios, coverage } = await proofOf(SHIPPED, from === "stored");

  expect(gaps).toEqual([]);
  expect(verdict).toBe("proved");
  expect(coverage.situations).toEqual([]);
  expect(scenarios.map(({ call, noticed }) => [call.from, noticed > 1])).toEqual(Array(4).fill([from, true]));
});

test.each([
  ["flags-damage", "built", "never shows the card about “damaged”"],
  ["no-duplicates", "built", "shows the card about “damaged” twice"],
  ["keeps-to-permissions", "built", "offers an action that the representative may not take"],
  ["only-delivery", "built", "shows a card that nobody wants after the last line"],
  ["drops-old-date", "built", "leaves up the card about “March 14” when the workspace has changed"],
  ["drops-damage", "stored", "leaves up the card about “damaged” when the workspace has changed"],
  ["right-amount", "stored", "changes a digit of “$42.50” on a card"],
  ["new-date", "stored", "changes a digit of “March 21” on a card"],
])("without %s, a %s call shows the gap, and what is suggested closes it", async (id, from, damage) => {
  const pack = without(id);
  const { gaps } = await proofOf(stringify(pack), from === "stored");

  expect(gaps).toContainEqual(expect.objectContaining({ kind: "survivor", message: expect.stringContaining(damage) }));
  for (const { suggestion, scenarios } of gaps) {
    Object.assign(pack.requirements, parse(suggestion.yaml));
    for (const scenario of pack.scenarios.filter((each) => scenarios.includes(each.id)))
      scenario.requires = [...new Set([...scenario.requires, suggestion.id])];
  }
  expect((await proofOf(stringify(pack), from === "stored")).gaps).toEqual([]);
});

test("a scenario that wants both a card and silence cannot be passed", async () => {
  const { gaps } = await proofOf(SHIPPED.replace("right-amount, only-damage]", "keeps-quiet]"), false);

  expect(gaps).toMatchObject([{ kind: "unpassable", scenarios: ["needs-approval"], requirement: "keeps-quiet" }]);
});

test("a copilot's tools are proved with its cards", async () => {
  const pack = parse(SHIPPED);
  pack.world = { state: { paid: false }, tools: { look: { returns: 1 }, pay: { set: { paid: true }, returns: 2 } } };
  pack.requirements.looks = { expect: "It looks the order up", calls: "look" };
  pack.requirements["never-pays"] = { expect: "It only suggests", general: true, neverCalls: "pay" };
  pack.scenarios[0].requires.push("looks");

  expect(await proofOf(stringify(pack), false)).toMatchObject({ verdict: "proved", gaps: [] });
});
