import type { Assessment, CallVerdict } from "../model/assessment.ts";
import type { CallKey, CallLog } from "../model/call.ts";
import type { Page, Paging } from "../model/paging.ts";
import type { DisputeState, Doubt, QueueReason, Review, ReviewKind } from "../model/review.ts";
import type { Reviewed } from "../review/agreement.ts";

export type NewReview = Omit<Review, "state">;

export interface ReviewFilter {
  id?: string;
  callId?: string;
  runId?: string;
  kind?: ReviewKind;
  state?: DisputeState;
  requirement?: string;
}

/** With enough of its call, and of what the reviewer saw, to be read in a list. */
export interface ListedReview extends Review {
  runId: string;
  origin: CallLog["origin"];
  key: CallKey;
  seen: Assessment;
  /** Whether that is still the assessment that counts. */
  isCurrent: boolean;
}

export interface QueueFilter {
  why?: QueueReason;
  runId?: string;
  requirement?: string;
  channel?: string;
  origin?: CallLog["origin"];
  /** Whether the assessment that counts has a review. With true, calls that were never in the queue are listed too. */
  reviewed?: boolean;
}

export interface QueuedCall {
  callId: string;
  runId: string;
  /** ISO 8601. */
  runStartedAt: string;
  origin: CallLog["origin"];
  key: CallKey;
  verdict: CallVerdict;
  assessment: Assessment;
  why: QueueReason | null;
  doubt: Doubt | null;
  doubtedTurn: number | null;
  critical: boolean;
  isNew: boolean;
}

export interface QueuePage extends Page<QueuedCall> {
  /** Under every filter but `why`. */
  counts: Record<QueueReason, number>;
}

export interface QueueChoices {
  runs: { id: string; pack: string }[];
  requirements: string[];
  channels: string[];
}

export interface Reviews {
  add(review: NewReview): void;
  /** One of an attempt's assessments, by its number. With no attempt or number, the last. */
  assessment(callId: string, attempt?: number, number?: number): Seen | undefined;
  /** Newest first. */
  list(filter: ReviewFilter, paging: Paging): Page<ListedReview>;
  /** Critical failures, then new ones, then the newest day's calls. With `after`, it starts behind that call and wraps round without it. */
  queue(filter: QueueFilter, paging: Paging, after?: string): QueuePage;
  /** What the queue can be filtered by. */
  choices(): QueueChoices;
  /** Of the calls that `queue` would list. */
  count(filter: QueueFilter): number;
  /** Every assessment that has a review. */
  reviewed(origin: CallLog["origin"]): Reviewed[];
}

export interface Seen {
  origin: CallLog["origin"];
  attempt: number;
  number: number;
  body: Assessment;
  /** Oldest first. */
  reviews: Review[];
}
