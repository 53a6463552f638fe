import type { Span } from "./call.ts";
import type { Cause } from "./errors.ts";
import type { Judged, Judgement } from "./judgement.ts";
import type { TurnComparison } from "./replay.ts";
import type { Sighting } from "./world.ts";

export type CheckOutcome = "passed" | "failed" | "inconclusive" | "not-applicable";
export type TurnVerdict = "passed" | "failed" | "unchecked";
export type CallVerdict = "passed" | "failed" | "inconclusive" | "error";

/** A place in the call that bears on an outcome. */
export interface Evidence extends Span {
  /** Indexes the hearing's turns. */
  turn?: number;
  /** The number of a copilot's card. */
  card?: number;
  note?: string;
}

export interface Outcome {
  outcome: CheckOutcome;
  /** Present when it failed or is inconclusive. */
  cause?: Cause;
  /** A sentence for a person: what happened, with the words or figures. */
  reason: string;
  /** What a pass covered, or what a failure points at. The first is its anchor. */
  evidence: Evidence[];
  /** Present when a model had a part in it. */
  judged?: Judged;
}

export interface CheckResult extends Outcome {
  requirement: string;
  expect: string;
  critical: boolean;
  feedback: boolean;
}

export interface Assessment {
  verdict: CallVerdict;
  /** Present unless it passed. */
  cause?: Cause;
  reason: string;
  checks: CheckResult[];
  /** Present when the way the call ended is itself a finding, such as a dropped call. */
  ending?: Outcome;
  /** One for each of the hearing's turns. */
  turnVerdicts: TurnVerdict[];
  /** What the judge was asked, and what it ruled. */
  judgements?: Judgement[];
  /** Of a replayed call: one for each of the earlier call's turns. */
  replay?: TurnComparison[];
}

/** What checks know of the rest of the run. Settled when it ends. */
export interface RunFacts {
  /** This agent has been seen to reach the world, in this run or an earlier one of the same version. */
  worldReached: boolean;
  /** The other evidence that it has been seen to give, likewise. */
  sightings?: Sighting[];
  /** The distinct texts of agent turns in this run that nobody talked over. */
  wholeTurns: string[];
}
