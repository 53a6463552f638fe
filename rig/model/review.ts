import type { CallVerdict, CheckResult } from "./assessment.ts";

export const REVIEW_KINDS = ["agree", "dispute", "flag", "uphold", "reject"] as const;
export type ReviewKind = (typeof REVIEW_KINDS)[number];

/** Where several disputes are of one thing, the first of these that any of them is in stands for them all. */
export const DISPUTE_STATES = ["upheld", "open", "rejected", "withdrawn"] as const;
export type DisputeState = (typeof DISPUTE_STATES)[number];

export const MAX_REVIEWER_CHARS = 60;
export const MAX_NOTE_CHARS = 2000;

/** What a person said of one assessment. It is never changed or removed, and it changes no result. */
export interface Review {
  id: string;
  kind: ReviewKind;
  reviewer: string;
  /** ISO 8601. */
  at: string;
  callId: string;
  attempt: number;
  /** Which of the attempt's assessments the reviewer saw, from 1. */
  assessment: number;
  /** The check that it is about. Null when it is about the whole call, or a turn. */
  requirement: string | null;
  /** Of a flag. It indexes the turns of that assessment's hearing. */
  turn: number | null;
  /** The dispute that it upholds or rejects. */
  disputeId: string | null;
  note: string | null;
  /** Of a dispute, as later reviews leave it: by its newest ruling, or else withdrawn if its reviewer has since agreed. */
  state: DisputeState | null;
}

/** Of one check's own disputes, or with null, of those of the whole call. */
export function disputeStateOf(
  reviews: Pick<Review, "requirement" | "state">[],
  requirement: string | null,
): DisputeState | undefined {
  return DISPUTE_STATES.find((state) =>
    reviews.some((review) => review.state === state && review.requirement === requirement),
  );
}

/** Whether a result is in question, or known to be wrong. */
export function isContested(state: DisputeState | undefined): state is "open" | "upheld" {
  return state === "open" || state === "upheld";
}

/** Whether agreeing with a whole call confirms this check: one that fails a failed call, or is required of a passed one. */
export function isConfirmedByCall(verdict: CallVerdict, check: Pick<CheckResult, "outcome" | "feedback">): boolean {
  return !check.feedback && check.outcome === verdict && verdict !== "inconclusive";
}

/** Why a call is in the queue. One that has several reasons is counted under the first. */
export const QUEUE_REASONS = ["failed", "inconclusive", "doubtful", "sample"] as const;
export type QueueReason = (typeof QUEUE_REASONS)[number];

/** One pass in this many is sampled. The store keeps the choice, so a change here leaves stored calls as they were. */
export const SAMPLE_ONE_IN = 10;

export const DOUBTS = ["readings-differ", "intended-differs", "no-words", "uneven-noise"] as const;
export type Doubt = (typeof DOUBTS)[number];
