import type { RateChange } from "./comparison.ts";
import type { Cause } from "./errors.ts";

/** The round that stands for the agent as the user has it. */
export const ORIGINAL = 0;

export interface ImprovementBudget {
  rounds: number;
  /** With the full checks at the end. */
  calls: number;
  lengthMs: number;
}

/** The calls of one scenario that did not pass for one reason. */
export interface Failure {
  scenario: string;
  holdout: boolean;
  /** Null when it is the way that the calls ended, or when they reached no verdict. */
  requirement: string | null;
  title: string;
  critical: boolean;
  /** Only those of the `agent` go to the proposer. */
  cause: Cause | "disputed";
  /** Of the first call. */
  reason: string;
  callIds: string[];
  /** All the scenario's calls in that run. */
  of: number;
}

/** A result that a reviewer contests. A null `requirement` is the way that the call ended. */
export type Disputed = Pick<Failure, "scenario" | "requirement">;

/**
 * A `survey` calls every scenario that the proposer may see; a `recheck`, the affected and critical ones; a
 * `confirmation`, those that moved, afresh and on both sides; and a `full` check, all of the pack in every style.
 */
export type Stage = "survey" | "recheck" | "confirmation" | "full";

/** A candidate's run, set against a run of the version that it would replace. */
export interface Trial {
  stage: Stage;
  runId: string;
  baselineRunId: string;
  comparisonId: string;
  passRate: RateChange;
  holdout?: RateChange;
  /** What the comparison shows to have moved. */
  improved: Shown[];
  regressed: Shown[];
}

export interface Shown {
  title: string;
  detail: string;
  critical: boolean;
  requirements: string[];
  scenarios: string[];
}

/** What a proposer left. Secrets are masked in all of it. */
export interface Change {
  /** The end of what it printed. */
  explanation: string;
  files: string[];
  /** From the version that it was given. */
  diff: string;
  /** What it also changed that a patch cannot hold, such as a binary file. The candidate is run without them. */
  leftOut: string[];
}

export interface Candidate extends Change {
  round: number;
  /** The round of the version that it changes. */
  parent: number;
  /** With `set-up`, a command failed. With `unfinished`, the budget or an interruption left it undecided. */
  outcome: "kept" | "rejected" | "set-up" | "unfinished";
  reason: string;
  trials: Trial[];
}

export type Stop = "nothing-to-fix" | "rounds" | "time" | "calls" | "no-progress" | "set-up" | "interrupted";

export type ImprovementVerdict =
  /** Every call of the full check passed: with the chosen change, or with none. */
  | "fixed"
  | "passing"
  /** The chosen change stands, and not every call passes. */
  | "improved"
  /** The full check exposed the chosen change: in the holdout, or elsewhere. */
  | "overfitted"
  | "regressed"
  | "not-improved"
  | "undecided";

/** One whole loop. Plain JSON. */
export interface Improvement {
  verdict: ImprovementVerdict;
  reason: string;
  /** Null while it runs. */
  stop: { why: Stop; detail: string } | null;
  budget: ImprovementBudget;
  spent: ImprovementBudget;
  /** The original's survey, once the set-up has been found sound. */
  start: { runId: string; failures: Failure[] } | null;
  candidates: Candidate[];
  /** The round of the last candidate that was kept. It holds the changes of those kept before it. */
  chosen: number | null;
  /** The chosen version's full check, or the original's when none was chosen. */
  full: { runId: string; passed: number; of: number; trial: Trial | null } | null;
  /** In the full check or, without one, in the latest survey of the chosen version. */
  stillFailing: Failure[];
}

/** Whether the chosen change can be recommended. */
export function stands(verdict: ImprovementVerdict): boolean {
  return verdict === "fixed" || verdict === "improved";
}
