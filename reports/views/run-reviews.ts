import { DISPUTE_STATES, type Review } from "../../rig/model/review.ts";
import type { RunResult } from "../../rig/model/run.ts";
import { count } from "../../rig/model/wording.ts";
import { finishedCalls } from "./call-facts.ts";
import { type ReviewInCall, type ReviewRowView, reviewRowView } from "./review-rows.ts";
import { currentReviews } from "./reviews.ts";

/** What stands against a run's results. It is no part of `RunView`, which the desk keeps while reviews are added. */
export interface RunReviews {
  /** "3 of 40 calls reviewed · 1 dispute upheld". */
  headline: string;
  /** Upheld disputes, then open ones, then flagged turns. */
  objections: (Pick<Review, "id" | "callId" | "reviewer" | "at" | "note" | "state"> & Omit<ReviewRowView, "result">)[];
}

export function runReviews(result: RunResult): RunReviews | undefined {
  const reviewed = finishedCalls(result).filter((call) => currentReviews(call).length > 0);
  const reviews = reviewed.flatMap((call) =>
    currentReviews(call).map((review) => ({ ...review, key: call.key, seen: call.assessment })),
  );
  return summariseReviews(reviews, reviewed.length, result.calls.length);
}

/** `reviews` are of the assessments that count, and need not include agreements. Undefined while none was reviewed. */
export function summariseReviews(reviews: ReviewInCall[], reviewed: number, calls: number): RunReviews | undefined {
  if (reviewed === 0) return undefined;
  const having = (state: Review["state"]) => reviews.filter((review) => review.state === state);
  const flags = reviews.filter(({ kind }) => kind === "flag");
  return {
    headline: [
      `${reviewed} of ${count(calls, "call")} reviewed`,
      ...DISPUTE_STATES.filter((state) => having(state).length > 0).map(
        (state) => `${count(having(state).length, "dispute")} ${state}`,
      ),
      ...(flags.length > 0 ? [count(flags.length, "flag")] : []),
    ].join(" · "),
    objections: [...having("upheld"), ...having("open"), ...flags].map((review) => {
      const { id, callId, reviewer, at, note, state } = review;
      const { label, did, turn } = reviewRowView(review);
      return { id, callId, reviewer, at, note, state, label, did, turn };
    }),
  };
}
