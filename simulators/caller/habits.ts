import type { Habits } from "../../rig/model/injection.ts";
import type { CallerSpec, Step } from "../../rig/model/pack.ts";

/** The scenario's caller, as a named line makes it behave. */
export function withHabits(spec: CallerSpec, habits: Habits): CallerSpec {
  const barging = (step: Step): Step =>
    habits.bargeInMs !== undefined && (step.kind === "say" || step.kind === "play")
      ? { ...step, interrupt: { afterMs: habits.bargeInMs } }
      : step;
  const interjections = [...(spec.interjections ?? []), ...(habits.interjections ?? [])];
  if (spec.kind === "listening") return { ...spec, interjections, opening: barging(spec.opening) };
  if (spec.kind === "improvising") return { ...spec, interjections, opening: spec.opening && barging(spec.opening) };
  return { ...spec, interjections, steps: spec.steps.map((step, index) => (index === 0 ? barging(step) : step)) };
}
