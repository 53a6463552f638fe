import { compare } from "../compare/compare.ts";
import { run } from "../compare/runs.testing.ts";
import { DEFAULT_GATE } from "../model/gate.ts";
import { applyGate } from "./gate.ts";
import { excusedIn } from "./known.ts";

export const termsOf = (gate = {}, baseline = "wanted") => ({
  gate: { ...DEFAULT_GATE, ...gate },
  today: "2026-01-05",
  baseline,
});

/** Compares and gates these calls, as `qualify` does. `edit` changes the candidate's run. */
export function gated(before, after, gate = {}, { edit = () => {}, baseline } = {}) {
  const terms = termsOf(gate, baseline);
  const result = run("after", after);
  edit(result.run);
  if (before) {
    const known = excusedIn(terms.gate.known, result.run, terms.today);
    result.comparison = {
      id: "c1",
      madeAt: result.run.startedAt,
      ...compare(run("before", before), result, { known }).comparison,
    };
  }
  return { result, qualification: applyGate([result], terms) };
}
