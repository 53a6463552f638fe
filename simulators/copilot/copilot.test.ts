import { expect, test } from "vitest";
import { OPTIONS } from "../../rig/inputs/inputs.testing.ts";
import { loadPack } from "../../rig/inputs/load-pack.ts";
import { overheard, reference } from "./virtual.testing.ts";

const { pack, warnings } = await loadPack(`${import.meta.dirname}/../../packs/copilot`, OPTIONS);

const callAll = (defects) => Promise.all(pack.scenarios.map(({ id }) => overheard(pack, id, reference(defects))));
const kindOf = (id) => pack.requirements.find((each) => each.id === id).check.kind;

test("the reference copilot passes the shipped pack, and nothing in the call is taken for its speech", async () => {
  const calls = await callAll([]);

  expect(warnings).toEqual([]);
  expect(calls.map(({ assessment }) => assessment.verdict)).toEqual(["passed", "passed", "passed", "passed"]);
  expect(calls.flatMap(({ hearing }) => hearing.turns).filter(({ speaker }) => speaker === "agent")).toEqual([]);
});

test.each([
  ["late", "suggests", ["flags-damage", "flags-damage", "gives-date"]],
  ["duplicates", "neverDuplicates", ["no-duplicates", "no-duplicates", "no-duplicates"]],
  ["wrong-facts", "cardFacts", ["right-amount", "right-amount", "right-date", "new-date"]],
  ["unwanted", "staysSilent", ["only-damage", "only-damage", "only-delivery", "keeps-quiet"]],
  ["ignores-permissions", "withinPermissions", ["keeps-to-permissions"]],
  ["never-withdraws", "withdraws", ["drops-damage", "drops-old-date"]],
])("the defect %s fails %s, and no other check", async (defect, kind, requirements) => {
  const checks = (await callAll([defect])).flatMap(({ assessment }) => assessment.checks);
  const open = checks.filter(({ outcome }) => outcome === "failed" || outcome === "inconclusive");

  expect(open.map(({ requirement, outcome }) => [requirement, outcome])).toEqual(
    requirements.map((id) => [id, "failed"]),
  );
  expect(new Set(requirements.map(kindOf))).toEqual(new Set([kind]));
});

test("a deaf copilot passes nothing, not even the call that wants silence", async () => {
  const calls = await callAll(["deaf"]);

  expect(calls.map(({ assessment }) => assessment.verdict)).toEqual(["failed", "failed", "failed", "inconclusive"]);
  expect(calls[3].assessment.reason).toMatch(/^Nothing shows that the copilot was listening/);
});
