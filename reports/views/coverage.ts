import { requirementsFor } from "../../rig/checks/assess.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { gatingPart } from "../../rig/model/run-verdict.ts";
import { finishedCalls } from "./call-facts.ts";

export interface Coverage {
  requirements: number;
  /** Of the pack, whatever was run: the requirements that no gating scenario exercises. */
  withoutScenarios: string[];
  /** Of the run: how many requirements passed or failed in some call. */
  decided: number;
}

export function coverageOf(result: RunResult): Coverage {
  const { pack } = result.run;
  const gating = pack.scenarios.filter(({ exploratory }) => !exploratory);
  const exercised = new Set(gating.flatMap(({ id }) => requirementsFor(pack, id)));
  const decided = finishedCalls(gatingPart(result))
    .flatMap(({ assessment }) => assessment.checks)
    .filter(({ outcome }) => outcome === "passed" || outcome === "failed");
  return {
    requirements: pack.requirements.length,
    withoutScenarios: pack.requirements.filter((each) => !exercised.has(each)).map(({ id }) => id),
    decided: new Set(decided.map(({ requirement }) => requirement)).size,
  };
}
