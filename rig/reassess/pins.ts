// A comparison trusts what a run pins, so the pins must follow its verdicts.
import { isDeepStrictEqual } from "node:util";
import { editedIn } from "../compare/boundaries.ts";
import { scopeOf } from "../compare/scope.ts";
import type { Pack } from "../model/pack.ts";
import type { Pins } from "../model/reassessment.ts";
import type { Run } from "../model/run.ts";

/** The stored scenarios that today's requirements are not about, since they were written for other calls. */
export function outdatedScenarios(stored: Pack, today: Pack): Set<string> {
  const { removed, edited } = scopeOf(stored, today).scenarios;
  const isOtherWorld = editedIn(stored.world, today.world).length > 0;
  return new Set(isOtherWorld ? stored.scenarios.map(({ id }) => id) : [...removed, ...edited]);
}

/** The calls were made from the stored pack, so all else in it stays. */
export function withRequirementsOf(today: Pack, stored: Pack, isImport: boolean): Pack {
  const requirements = today.requirements.filter(({ general }) => general || !isImport);
  const outdated = outdatedScenarios(stored, today);
  const scenarios = stored.scenarios.map((scenario) => {
    const { requires } =
      (!outdated.has(scenario.id) && today.scenarios.find(({ id }) => id === scenario.id)) || scenario;
    return { ...scenario, requires: requires.filter((id) => requirements.some((each) => each.id === id)) };
  });
  return { ...stored, requirements, scenarios };
}

/** The pins of `before`, if those of `after` differ. */
export function replacedPins(before: Run, after: Run): Pins | undefined {
  const [was, is] = [before, after].map(({ method = 1, speech, models, pack }): Pins => {
    const requires = Object.fromEntries(pack.scenarios.map(({ id, requires }) => [id, requires]));
    return JSON.parse(JSON.stringify({ method, speech, models, requirements: pack.requirements, requires }));
  });
  return isDeepStrictEqual(was, is) ? undefined : was;
}
