import type { Comparison, StoredComparison } from "../model/comparison.ts";
import type { Candidate, Change, Disputed, Failure, Improvement, Stage } from "../model/improvement.ts";
import type { Pack } from "../model/pack.ts";
import type { RunResult } from "../model/run.ts";

/** All that a proposer may be told. Nothing in it comes from the holdout. */
export interface Brief {
  round: number;
  /** The round of the version to change, and that version's survey. */
  parent: number;
  survey: RunResult;
  failures: Failure[];
  earlier: Candidate[];
}

export interface Proposal extends Change {
  /** Equal for versions with the same files. */
  digest: string;
  /** Why the command failed. */
  fault?: string;
  /** Why what it left cannot be a candidate. */
  refusal?: string;
}

export interface Calls {
  stage: Stage;
  /** Absent in a full check. */
  scenarios?: string[];
  repeat: number;
  seed: number;
}

/** With a `fault`, the calls may not have reached the version that was meant, and say nothing of it. */
export type Held = { result: RunResult; fault?: undefined } | { result?: RunResult; fault: string };

/** Where versions of an agent are made and called. A version is known by the round that proposed it. */
export interface Workshop {
  propose(brief: Brief, signal: AbortSignal): Promise<Proposal>;
  /** Starts that version, makes the calls, and stops it. */
  call(round: number, calls: Calls, signal: AbortSignal): Promise<Held>;
  /** Of those that the proposer may see. */
  criticalScenarios(): string[];
  /** As they stand now. `pack` is as a run stores it. */
  disputes(pack: Pack): Disputed[];
  keep(comparison: Comparison, hypothesis: string): StoredComparison;
  /** After the first survey, and after each round. */
  progress(soFar: Improvement): Promise<void>;
}
