import type { StoredComparison } from "../model/comparison.ts";
import type { Page, Paging } from "../model/paging.ts";
import type { Run } from "../model/run.ts";

export interface RunHead extends Pick<Run, "id" | "status" | "startedAt"> {
  pack: string;
  agent: string;
  /** With the exploratory calls. */
  requested: number;
  /** It rises whenever `loadRun` would give something new, other than a review. */
  revision: number;
}

export interface ComparisonHead extends Pick<StoredComparison, "id" | "madeAt" | "verdict"> {
  baselineRunId: string;
  candidateRunId: string;
}

/** What can be known of the simulated runs without reading any of their calls. */
export interface Catalogue {
  /** Newest first. */
  runs(): RunHead[];
  /** With an `origin`, a run of that other kind. */
  run(runId: string, origin?: Run["origin"]): RunHead | undefined;
  /** How many of its calls have a verdict. */
  finishedCalls(runId: string): number;
  /** The ids of the runs that are, or ever were, a baseline. */
  accepted(): string[];
  /** Newest first. With a `runId`, those in which it is either side. */
  comparisons(paging: Paging, runId?: string): Page<ComparisonHead>;
  /** The newest that was made at or after `since`. */
  comparisonOf(baselineRunId: string, candidateRunId: string, since?: string): StoredComparison | undefined;
}
