import { compare, withControl } from "../rig/compare/compare.ts";
import { type Comparison, DEFAULT_MARGINS, type Margins } from "../rig/model/comparison.ts";
import { RigError } from "../rig/model/errors.ts";
import type { RunResult } from "../rig/model/run.ts";
import type { Store } from "../rig/ports/store.ts";

const MAX_MARGIN_POINTS = 50;

export function marginsOf(points: number | undefined): Margins {
  if (points === undefined) return DEFAULT_MARGINS;
  if (points >= 1 && points <= MAX_MARGIN_POINTS) return { share: points / 100 };
  throw new RigError({
    code: "bad-input",
    message: `The margin is in points of the pass rate, from 1 to ${MAX_MARGIN_POINTS}.`,
  });
}

/** Two runs that were compared before keep their margins, known failures and control, so the answer is the same. */
export function compareStored(store: Store, baseline: RunResult, candidate: RunResult, asked?: Margins): Comparison {
  const earlier = candidate.comparison?.baseline.runId === baseline.run.id ? candidate.comparison : undefined;
  const options = { margins: asked ?? earlier?.margins, known: earlier?.known, tries: earlier?.tries };
  const against = (other: RunResult) => compare(baseline, other, options).comparison;
  const control = earlier?.control && store.loadRun(earlier.control.candidate.runId);
  return control ? withControl(against(candidate), against(control)) : against(candidate);
}
