import type { CheckResult } from "../../rig/model/assessment.ts";
import { type DisputeState, disputeStateOf, type Review } from "../../rig/model/review.ts";
import type { Attempt } from "../../rig/model/run.ts";

export interface ReviewView extends Review {
  /** What the reviewer did, to follow their name: "disputed gives-status". */
  did: string;
  /** The attempt has been assessed again since. */
  isOutdated: boolean;
  /** Of a dispute, oldest first. */
  rulings: ReviewView[];
}

export const DISPUTE_WORDS: Record<DisputeState, string> = {
  open: "disputed",
  upheld: "dispute upheld",
  rejected: "dispute rejected",
  withdrawn: "dispute withdrawn",
};

export const OUTDATED_WORDS = "of an earlier assessment";

export function didWords({ kind, requirement, turn }: Review): string {
  const subject = requirement ?? "the call’s assessment";
  return {
    agree: `agreed with ${subject}`,
    dispute: `disputed ${subject}`,
    flag: `flagged turn ${turn}`,
    uphold: "upheld the dispute",
    reject: "rejected the dispute",
  }[kind];
}

/** Oldest first, with each ruling under its dispute. */
export function reviewViews({ reviews = [], assessmentNumber = 1 }: Attempt): ReviewView[] {
  const under = (disputeId: string | null): ReviewView[] =>
    reviews
      .filter((review) => review.disputeId === disputeId)
      .map((review) => ({
        ...review,
        did: didWords(review),
        isOutdated: review.assessment !== assessmentNumber,
        rulings: review.kind === "dispute" && disputeId === null ? under(review.id) : [],
      }));
  return under(null);
}

/** Those of the assessment that is shown. An earlier one may have had other results, and other turns. */
export function currentReviews({ reviews = [], assessmentNumber = 1 }: Attempt): Review[] {
  return reviews.filter((review) => review.assessment === assessmentNumber);
}

export function withDisputes(attempt: Attempt): (CheckResult & { dispute?: DisputeState })[] {
  const reviews = currentReviews(attempt);
  return attempt.assessment.checks.map((check) => {
    const dispute = disputeStateOf(reviews, check.requirement);
    return dispute ? { ...check, dispute } : check;
  });
}

/** Of the call as a whole. */
export function callDispute(attempt: Attempt): DisputeState | undefined {
  return disputeStateOf(currentReviews(attempt), null);
}

export function flagOn(attempt: Attempt, turn: number): { flagged?: true } {
  return currentReviews(attempt).some((review) => review.turn === turn) ? { flagged: true } : {};
}
