// A failure stays open until its cell is called again, so that a narrow run cannot hide what a wider one found.
import { cellFromId, cellId } from "../../rig/compare/cells.ts";
import { groupBy, sum } from "../../rig/model/collections.ts";
import { count } from "../../rig/model/wording.ts";
import { findingOf } from "./finding.ts";
import type { Problem } from "./problems.ts";
import type { RunDetail, RunDigest } from "./run-digest.ts";
import type { RunOutline } from "./run-outline.ts";

/** A run, with the cells in which no later run has decided a call. */
export interface LastWord {
  run: RunOutline;
  cells: Set<string>;
  hasFailure: boolean;
}

export interface FoundProblem extends Problem {
  runId: string;
  /** Those of its calls that are of other runs are counted here, and are not in `callIds`. */
  calls: number;
}

export interface OpenProblem extends FoundProblem {
  /** The baseline does not have it, or it has got worse since. */
  isNew: boolean;
  /** How many of `callIds` have such a dispute, of this check or of the whole call. */
  disputes?: Record<"upheld" | "open", number>;
}

/** `runs` is newest first. A cell whose scenario or channel is gone is nobody's. */
export function lastWords(runs: RunOutline[], { scenarios, channels }: RunDetail["known"]): LastWord[] {
  const taken = new Set<string>();
  const exists = (cell: string) => {
    const { scenario, channel } = cellFromId(cell);
    return scenarios.includes(scenario) && channels.includes(channel);
  };
  return runs.flatMap((run) => {
    const own = run.cells.decided.filter((cell) => !taken.has(cell));
    for (const cell of own) taken.add(cell);
    const cells = new Set(own.filter(exists));
    return cells.size > 0 ? { run, cells, hasFailure: run.cells.failed.some((cell) => cells.has(cell)) } : [];
  });
}

/** The same in every run, whichever styles and scenarios it showed in. */
export function problemKey({ requirement, ending }: Problem): string {
  return requirement ?? `\0${ending}`;
}

/** The run's problems, as far as they are in those cells. */
export function problemsIn(
  cells: Set<string>,
  { detail, rows, failures }: Pick<RunDigest, "detail" | "rows" | "failures">,
): FoundProblem[] {
  const open = new Map(rows.filter((row) => cells.has(cellId(row))).map((row) => [row.id, { id: row.id, key: row }]));
  return detail.run.problems.flatMap((problem) => {
    const calls = problem.callIds.flatMap((id) => open.get(id) ?? []);
    const [first] = calls;
    if (!first) return [];
    const own = { ...problem, runId: detail.run.id, calls: calls.length };
    if (calls.length === problem.callIds.length) return own;
    const another = failures[first.id]?.find(({ requirement }) => requirement === problem.requirement)?.example;
    const example = open.has(problem.example.callId) ? problem.example : (another ?? problem.example);
    // The lowest rung was found from calls that no longer stand.
    return { ...own, ...findingOf(problem.title, calls, example), lowest: [] };
  });
}

/** Each once, as the newest run has it. Critical and new ones first. */
export function openProblems(found: FoundProblem[], isNew: (problem: FoundProblem) => boolean): OpenProblem[] {
  return [...groupBy(found, problemKey).values()]
    .map((same) => {
      const [newest] = same;
      const calls = sum(same, (each) => each.calls);
      const others = calls > newest.calls ? `, and ${count(calls - newest.calls, "call")} elsewhere` : "";
      return { ...newest, calls, scope: newest.scope + others, isNew: isNew(newest) };
    })
    .sort((a, b) => Number(b.critical) - Number(a.critical) || Number(b.isNew) - Number(a.isNew) || b.calls - a.calls);
}
