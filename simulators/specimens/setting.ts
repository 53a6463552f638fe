import { requirementsFor } from "../../rig/checks/assess.ts";
import type { Rule } from "../../rig/checks/check.ts";
import { checksIn } from "../../rig/model/conditions.ts";
import { laidOver } from "../../rig/model/laid-over.ts";
import type { CallerSpec, CheckRule, CheckSpec, Pack, Requirement, Scenario, WorldSpec } from "../../rig/model/pack.ts";
import { withHabits } from "../caller/habits.ts";

/** All that bears on one scenario's calls. */
export interface Setting {
  pack: Pack;
  scenario: Scenario;
  /** With the habits of the scenario's line. */
  caller: CallerSpec;
  world: WorldSpec;
  requirements: Requirement[];
}

export function settingOf(pack: Pack, scenario: Scenario): Setting {
  return {
    pack,
    scenario,
    caller: withHabits(scenario.caller, scenario.line ?? {}),
    world: laidOver(pack.world, scenario.world) ?? { state: {}, tools: {} },
    requirements: requirementsFor(pack, scenario.id),
  };
}

export type Spec<Kind extends CheckRule["kind"]> = Rule<Kind> & CheckSpec;

export function ofKind<Kind extends CheckRule["kind"]>(checks: CheckSpec[], kind: Kind): Spec<Kind>[] {
  return checks.filter((check): check is Spec<Kind> => check.kind === kind);
}

/** The requirements' own checks of a kind, without their conditions. */
export function dutiesOf<Kind extends CheckRule["kind"]>({ requirements }: Setting, kind: Kind): Spec<Kind>[] {
  return ofKind(
    requirements.map(({ check }) => check),
    kind,
  );
}

/** The same, with those that stand as conditions. */
export function rulesOf<Kind extends CheckRule["kind"]>({ requirements }: Setting, kind: Kind): Spec<Kind>[] {
  return ofKind(
    requirements.flatMap(({ check }) => checksIn(check)),
    kind,
  );
}
