// A run, with whatever it is weighed against: a stored baseline, or another live agent or route.
import { systemClock } from "../adapters/clock/system-clock.ts";
import { openStore } from "../adapters/store/sqlite-store.ts";
import { type CompareOptions, compare, withControl } from "../rig/compare/compare.ts";
import { sum } from "../rig/model/collections.ts";
import type { Comparison, StoredComparison } from "../rig/model/comparison.ts";
import { RigError } from "../rig/model/errors.ts";
import type { RunResult } from "../rig/model/run.ts";
import { count } from "../rig/model/wording.ts";
import { MAX_CALLS } from "../rig/runs/plan.ts";
import { attemptsIn, type Budget, defaultBudget, type Screening, screeningCourse } from "../rig/workflows/screen.ts";
import { marginsOf } from "./compare-stored.ts";
import { holdRuns, type Observer } from "./hold-run.ts";
import { newComparisonId } from "./ids.ts";
import { launchOf } from "./launch.ts";
import { prepareArms } from "./prepare-arms.ts";
import type { PreparedRun } from "./prepare-run.ts";
import { assertUnmoved, resumedArms } from "./resume.ts";
import { DEFAULT_DATA_FOLDER, type RunOptions } from "./run-options.ts";
import { baselineFor, usingStore } from "./stored-runs.ts";

export interface Weighing extends CompareOptions, Pick<Screening, "lastly"> {
  /** Whether a pack and agent that have no accepted baseline yet are run without one. */
  mayLackBaseline?: boolean;
  retriesInconclusive?: boolean;
  budgetMs?: number;
  /** For one of several checks in a row, when the one before it started. `resume` takes no run that is older. */
  resumesSince?: string;
}

export interface PreparedCheck {
  /** The candidate; then, where they are live, the baseline and its control. */
  arms: [PreparedRun, ...PreparedRun[]];
  stored?: RunResult;
  /** Absent when the run makes only its planned calls. */
  budget?: Budget;
  weighing: Weighing;
}

export interface Checked {
  /** With its comparison, if there was a baseline. */
  result: RunResult;
  baseline?: RunResult;
  /** What it took of the budget, on all sides. */
  attempts: number;
}

/** Validates everything, finds the baseline and plans the screen. It dials nothing. */
export async function prepareCheck(
  options: RunOptions,
  env: NodeJS.ProcessEnv,
  given: Weighing = {},
): Promise<PreparedCheck> {
  if (options.baseline && options.against) {
    throw new RigError({ code: "bad-input", message: "A run has one baseline: give --baseline or --against." });
  }
  const idle = (["budget", "hypothesis", "margin"] as const).find((key) => options[key] !== undefined);
  if (idle && !options.baseline && !options.against) {
    throw new RigError({
      code: "bad-input",
      message: `--${idle} is for a comparison.`,
      hint: "Add --baseline or --against.",
    });
  }
  const weighing = { margins: marginsOf(options.margin), ...given };
  const baselineOf = ({ run }: PreparedRun) =>
    options.baseline ? baselineFor(run, options.baseline, options.data, weighing.mayLackBaseline) : undefined;
  const resumed = options.resume && (await resumedArms(options, env, { baselineOf, since: given.resumesSince }));
  const arms = resumed || (await prepareArms(options, env));
  const [{ run }] = arms;
  const screens = Boolean(options.baseline || options.against || given.retriesInconclusive);
  for (const arm of screens ? arms.slice(0, 2) : []) arm.run.screens = true;
  const stored = baselineOf(arms[0]);
  run.launch ??= launchOf(options, arms, stored?.run.id);
  const planned = plannedIn(arms);
  if (!screens) return { arms, weighing };
  const { budget: calls = defaultBudget(planned) } = options;
  if (!Number.isInteger(calls) || calls < planned || calls > MAX_CALLS) {
    throw new RigError({
      code: "bad-input",
      message: `The budget is ${count(calls, "call")}. It must cover the ${planned} that are planned, and be at most ${MAX_CALLS}.`,
      hint: "Change the budget, or choose fewer calls.",
    });
  }
  return { arms, stored, budget: { calls, lengthMs: weighing.budgetMs }, weighing };
}

export function plannedIn(arms: PreparedRun[]): number {
  return sum(arms, ({ run }) => run.requested.filter(({ purpose }) => !purpose).length);
}

/** Screens, confirms, compares, and stores the comparison. Meanwhile no other process can resume its runs. */
export async function holdCheck(...given: Parameters<typeof holdClaimed>): Promise<Checked> {
  const [{ arms }, { data }] = given;
  const store = openStore(data ?? DEFAULT_DATA_FOLDER);
  let release = () => {};
  try {
    release = store.claim(arms.map(({ run }) => run.id));
    assertUnmoved(store, arms);
    return await holdClaimed(...given);
  } finally {
    release();
    store.close();
  }
}

async function holdClaimed(
  { arms, stored, budget, weighing }: PreparedCheck,
  options: Pick<RunOptions, "data" | "signal" | "hypothesis">,
  env: NodeJS.ProcessEnv,
  observer?: Observer,
): Promise<Checked> {
  const against = arms.length > 1 ? "live" : stored;
  const earlier = arms.flatMap((arm) => arm.earlier?.result ?? []);
  const plannedCalls = earlier.length > 0 ? attemptsIn(earlier) : plannedIn(arms);
  const course = budget && screeningCourse({ ...weighing, budget, baseline: against, plannedCalls }, systemClock);
  const held =
    earlier[0]?.run.status === "finished"
      ? (earlier as [RunResult, ...RunResult[]])
      : await holdRuns(arms, { ...options, course }, env, observer);
  const [result, baseline = stored, control] = held;
  const attempts = attemptsIn(held);
  if (!baseline) return { result, attempts };
  const { comparison } = compare(baseline, result, weighing);
  const whole = control ? withControl(comparison, compare(baseline, control, weighing).comparison) : comparison;
  // A run that had finished may have its comparison already.
  const kept = result.comparison;
  if (kept && JSON.stringify({ ...kept, ...whole }) === JSON.stringify(kept)) return { result, baseline, attempts };
  return { result: { ...result, comparison: keepComparison(whole, options) }, baseline, attempts };
}

export function keepComparison(
  comparison: Comparison,
  { data, hypothesis }: Pick<RunOptions, "data" | "hypothesis">,
): StoredComparison {
  const stored = { id: newComparisonId(), madeAt: new Date().toISOString(), hypothesis, ...comparison };
  usingStore(data, (store) => store.addComparison(stored));
  return stored;
}
