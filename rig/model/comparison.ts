import type { ChannelSummary, Rung } from "./agent.ts";
import type { Cell } from "./call.ts";
import type { Concern } from "./pack.ts";

export type Change = "improved" | "regressed" | "unchanged" | "uncertain";

/** `no-worse` rules out a fall beyond the margin, and leaves open whether there was a rise. */
export type ComparisonVerdict = Change | "no-worse" | "not-comparable";

/** How far a figure can move and still be called unchanged. */
export interface Margins {
  /** Of a rate, from 0 to 1. */
  share: number;
  /** Of the reply time. Absent means 100 ms, or a tenth of the baseline's where that is more. */
  replyMs?: number;
}

export const DEFAULT_MARGINS: Margins = { share: 0.15 };

/** A failure that someone has taken on. What it names is left out on both sides. */
export type KnownFailure = Partial<Cell> & { requirement?: string };

export interface Tally {
  count: number;
  of: number;
}

/** The candidate less the baseline, with its 90% interval. */
export interface Difference {
  estimate: number;
  low: number;
  high: number;
}

export interface RateChange {
  change: Change;
  baseline: Tally;
  candidate: Tally;
  /** The candidate's fresh repeats. Where they are given, the difference rests on them alone. */
  fresh?: Tally;
  /** Null when one side has nothing to count. */
  difference: Difference | null;
}

export interface CellChange extends Cell, RateChange {
  /** It looks much worse, and the calls do not settle it. */
  suspect: boolean;
}

export interface RequirementChange extends RateChange {
  requirement: string;
  expect: string;
  critical: boolean;
}

export type MeasureName =
  | "replyMs"
  | "slowestReplyMs"
  | "postDialMs"
  | "roundTripMs"
  | "lossFromAgent"
  | "lossToAgent"
  | "jitterFromAgentMs"
  | "jitterToAgentMs";

/** Over one value for each call. Less is better in all of them. Loss is a share from 0 to 1. */
export interface MeasureChange {
  measure: MeasureName;
  change: Change;
  baseline: { mean: number; calls: number };
  candidate: { mean: number; calls: number };
  /** Null when there are too few calls to say how much they vary. */
  difference: Difference | null;
  margin: number;
  /** It looks worse by more than the margin, and the calls do not settle it. */
  suspect: boolean;
  /** The candidate's call with the highest value. */
  callId: string;
}

export interface ChannelChange {
  channel: string;
  /** Its name in the baseline. */
  baselineChannel: string;
  rung: Rung;
  passRate: RateChange;
  /** Of the calls that were dialled. */
  answerRate: RateChange;
  measures: MeasureChange[];
  /** What calls first agreed on, such as "G722, encrypted", commonest first. */
  media?: { change: Change; baseline: string[]; candidate: string[] };
}

/** Something that moved, in words. */
export interface Movement {
  change: "improved" | "regressed";
  of: "critical" | "outcome" | "answer-rate" | "measure" | "media";
  /** Such as "Opening greeting lacks the company's name". */
  title: string;
  /** The figures, as a sentence. */
  detail: string;
  requirements: string[];
  /** Where it moved, by the candidate's names. Empty when it is a figure of a whole channel. */
  cells: Cell[];
  channels: string[];
  /** The lowest of those channels' rungs. `sip` and `webrtc` can both be. */
  rungs: Rung[];
  /** What the calls that moved have in common, or what passed beneath them. */
  clues: string[];
  /** The call to listen to: the candidate's for a regression, and the baseline's for an improvement. */
  callId?: string;
}

/** A difference in the instrument, across which results say nothing about the agent. */
export interface Boundary {
  of: "caller" | "world" | "speech" | "judge" | "method" | "run";
  detail: string;
  /** The control to run again. */
  cure: string;
  /** How many cells it kept out of the comparison. */
  cells: number;
}

export interface Edits {
  added: string[];
  removed: string[];
  edited: string[];
}

/** A reason why it cannot be said that nothing regressed. */
export interface Doubt {
  of: "dead-channel" | "unfinished" | "undecided" | "too-few-calls" | "suspects" | "busy-host" | "control" | "lost";
  detail: string;
}

/** Further calls on each side, if the rates hold. */
export interface CallsToSettle {
  candidate: number;
  baseline: number;
}

export interface Side {
  /** The run was a quick check. */
  quick?: true;
  runId: string;
  startedAt: string;
  pack: string;
  agent: { name: string; version: string; channels: ChannelSummary[] };
  /** The calls that were compared, and all their attempts, which the run holds. */
  calls: number;
  attempts: number;
  /** Those of the calls that were fresh repeats. */
  freshCalls: number;
}

/** What two runs show about the change between them. Plain JSON. */
export interface Comparison {
  verdict: ComparisonVerdict;
  baseline: Side;
  candidate: Side;
  margins: Margins;
  /** What was excused, and so left out on both sides. */
  known?: KnownFailure[];
  /** How many candidates had the chance to look better. They share the risk that one does so by luck. */
  tries?: number;
  /** By the agents' `fingerprint`. Absent unless both runs have one. */
  files?: Edits;
  scope: { scenarios: Edits; requirements: Edits; lines: Edits };
  boundaries: Boundary[];
  /** Sentences on what was left out, and why. */
  notCompared: string[];
  /** The candidate's failed calls in cells that a change of scope left out. Absent when there is none. */
  failedUncompared?: number;
  /** Regressions first, and of those the critical ones. */
  movements: Movement[];
  doubts: Doubt[];
  /** Absent when nothing remains that more calls would settle. */
  callsToSettle?: CallsToSettle;
  /** Passes among the decided calls. */
  passRate: RateChange;
  /** The same for the holdout scenarios alone. */
  holdout?: RateChange;
  /** The calls that met all their requirements of that concern. */
  concerns: Partial<Record<Concern, RateChange>>;
  /** Of all the planned calls. None of these is a finding about the agent. */
  rig: Record<"errors" | "inconclusive" | "passedAtFirst" | "recovered", RateChange>;
  requirements: RequirementChange[];
  channels: ChannelChange[];
  cells: CellChange[];
  /** The baseline against a second run of itself, made alongside: how much things move when nothing has changed. */
  control?: Pick<Comparison, "verdict" | "candidate" | "passRate" | "channels" | "movements">;
}

export interface StoredComparison extends Comparison {
  id: string;
  /** ISO 8601. */
  madeAt: string;
  /** What the change was meant to do. */
  hypothesis?: string;
}

/** Whether there was enough to compare, and nothing regressed. */
export function isClear(verdict: ComparisonVerdict): boolean {
  return verdict === "improved" || verdict === "unchanged" || verdict === "no-worse";
}

/** Whether more than a small sample keeps it from being clear. */
export function isOpen({ verdict, doubts }: Comparison): boolean {
  return verdict === "not-comparable" || doubts.some(({ of }) => of !== "too-few-calls");
}
