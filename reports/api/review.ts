import { z } from "zod";
import {
  DISPUTE_STATES,
  DOUBTS,
  MAX_NOTE_CHARS,
  MAX_REVIEWER_CHARS,
  QUEUE_REASONS,
  REVIEW_KINDS,
} from "../../rig/model/review.ts";
import type { QueueChoices } from "../../rig/ports/reviews.ts";
import { STATUSES } from "../views/call-facts.ts";
import type { QueueRowView, ReviewRowView } from "../views/review-rows.ts";
import type { RunReviews } from "../views/run-reviews.ts";
import { pageOf, pagingSchema, viewOf } from "./common.ts";

const origin = z.enum(["simulated", "imported", "replayed"]);
const reviewer = z
  .string()
  .trim()
  .min(1, "give the reviewer's name")
  .max(MAX_REVIEWER_CHARS, `a name has at most ${MAX_REVIEWER_CHARS} characters`)
  .refine((name) => !/\p{Cc}/u.test(name), "a name is one line of text");
const optionalNote = z.string().trim().max(MAX_NOTE_CHARS, `a note has at most ${MAX_NOTE_CHARS} characters`);
const note = optionalNote.min(1, "say why, in a note");
const seen = {
  reviewer,
  callId: z.string(),
  attempt: z.int().min(1).optional().describe("The one that the reviewer saw. The last by default."),
  assessment: z.int().min(1).optional().describe("Which of that attempt's, from 1. The newest by default."),
};
const requirement = z.string().optional().describe("The check that it is about. Without one, it is about the call.");

export const newReviewSchema = z
  .discriminatedUnion("kind", [
    z.strictObject({ kind: z.literal("agree"), ...seen, requirement, note: optionalNote.optional() }),
    z.strictObject({ kind: z.literal("dispute"), ...seen, requirement, note }),
    z.strictObject({ kind: z.literal("flag"), ...seen, turn: z.int().min(0), note }),
    z.strictObject({ kind: z.enum(["uphold", "reject"]), reviewer, disputeId: z.string(), note }),
  ])
  .meta({ id: "NewReview" });
export type ApiNewReview = z.input<typeof newReviewSchema>;

export const reviewSchema = z
  .object({
    id: z.string(),
    kind: z.enum(REVIEW_KINDS),
    reviewer: z.string(),
    at: z.iso.datetime(),
    runId: z.string(),
    origin,
    callId: z.string(),
    attempt: z.number(),
    assessment: z.number().describe("Which of the attempt's assessments the reviewer saw, from 1."),
    current: z.boolean().describe("Whether that is still the one that counts."),
    requirement: z.string().nullable().describe("Null when it is about the whole call, or a turn."),
    turn: z.number().nullable(),
    disputeId: z.string().nullable().describe("The dispute that it upholds or rejects."),
    note: z.string().nullable(),
    state: z.enum(DISPUTE_STATES).nullable().describe("Of a dispute, as it stands now."),
    view: viewOf<ReviewRowView>(),
  })
  .meta({ id: "Review" });
export type ApiReview = z.output<typeof reviewSchema>;

export const reviewsQuery = pagingSchema.extend({
  kind: z.enum(REVIEW_KINDS).optional(),
  state: z.enum(DISPUTE_STATES).optional().describe("Only the disputes that are in this state."),
  run: z.string().optional(),
  call: z.string().optional(),
  requirement: z.string().optional(),
});

export const queueQuery = pagingSchema.extend({
  why: z.enum(QUEUE_REASONS).optional(),
  run: z.string().optional(),
  requirement: z.string().optional().describe("It failed or was undecided, or it passed in a call that passed."),
  channel: z.string().optional(),
  origin: origin.optional(),
  reviewed: z.enum(["true", "false"]).default("false").describe("With true, the calls that have been reviewed."),
  after: z.string().optional().describe("A call's id. The list starts behind it, and wraps round without it."),
});

const queuedCallSchema = z
  .object({
    callId: z.string(),
    runId: z.string(),
    origin,
    scenario: z.string(),
    channel: z.string(),
    verdict: z.enum(STATUSES).exclude(["never-run"]),
    why: z.enum(QUEUE_REASONS).nullable().describe("Null on a reviewed call that was never in the queue."),
    doubt: z.enum(DOUBTS).nullable().describe("Why the rig may have misheard it."),
    critical: z.boolean(),
    new: z.boolean().describe("It is in the latest run, and fails as the baseline, or else the run before, did not."),
    view: viewOf<QueueRowView>(),
  })
  .meta({ id: "QueuedCall" });
export type ApiQueuedCall = z.output<typeof queuedCallSchema>;

export const queueSchema = pageOf(queuedCallSchema).extend({
  counts: z.record(z.enum(QUEUE_REASONS), z.number()).describe("Under every filter but `why`."),
});
export type ApiQueue = z.output<typeof queueSchema>;

export const reviewSummarySchema = z
  .object({ queued: z.number(), openDisputes: z.number(), view: viewOf<QueueChoices>() })
  .meta({ id: "ReviewSummary" });
export type ApiReviewSummary = z.output<typeof reviewSummarySchema>;

export const runReviewsSchema = z
  .object({ queued: z.number(), reviewed: z.number(), view: viewOf<{ reviews?: RunReviews }>() })
  .meta({ id: "RunReviews" });
export type ApiRunReviews = z.output<typeof runReviewsSchema>;

const stances = z
  .object({
    agreed: z.number(),
    rejected: z.number().describe("Disputed, and found right."),
    upheld: z.number().describe("Disputed, and found wrong."),
    open: z.number().describe("Disputed, and not yet ruled on."),
    settled: z.number().describe("All but the open."),
    interval: z.object({ low: z.number(), high: z.number() }).nullable().describe("Of upheld over settled, at 90%."),
  })
  .meta({ id: "ReviewedResults" });
const sides = z.object({ failures: stances, passes: stances, undecided: stances });

export const agreementQuery = z.object({ origin: origin.default("simulated") });

export const agreementSchema = z
  .object({
    reviewedCalls: z.number(),
    verdicts: sides,
    checks: sides.describe("By call, over the results in which no model had a part."),
    judge: sides.describe("By call, over the others."),
    requirements: z.array(sides.extend({ pack: z.string(), requirement: z.string(), judged: z.boolean() })),
    misses: z.object({ turns: z.number(), calls: z.number(), passedCalls: z.number() }).describe("Flagged turns."),
  })
  .meta({ id: "Agreement" });
