import { call, result } from "../../reports/views/results.testing.ts";
import { compare } from "./compare.ts";

/** `of` calls in one cell, of which the first `failing` fail `requirement`. */
export function calls(of, failing = 0, { requirement = "gives-status", purpose, from = 1, ...options } = {}) {
  return Array.from({ length: of }, (_, index) => ({
    ...call({
      ...options,
      repeat: from + index,
      outcomes: { ...options.outcomes, ...(index < failing && { [requirement]: "failed" }) },
    }),
    purpose,
  }));
}

/** Scenarios s0, s1 and so on, each with what `each` gives for its number. */
export const scenarios = (count, each) =>
  Array.from({ length: count }, (_, index) => each({ scenario: `s${index}` }, index)).flat();

export const run = (id, made, overrides = {}) => structuredClone(result(made, { id, ...overrides }));

/** `edit` changes the candidate's run. */
export function compared(before, after, { edit = () => {}, ...options } = {}) {
  const [baseline, candidate] = [run("before", before), run("after", after)];
  edit(candidate.run, baseline.run);
  return compare(baseline, candidate, options).comparison;
}
