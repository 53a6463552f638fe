import type { Assessment, CallVerdict, CheckOutcome } from "../../rig/model/assessment.ts";
import type { Doubt, QueueReason, Review } from "../../rig/model/review.ts";
import type { ListedReview, QueuedCall } from "../../rig/ports/reviews.ts";
import { anchorOf, callLabel, variantOf } from "./call-facts.ts";
import { didWords } from "./reviews.ts";

export const REASON_NAMES: Record<QueueReason, string> = {
  failed: "failed",
  inconclusive: "inconclusive",
  doubtful: "doubtfully heard",
  sample: "sampled pass",
};

const DOUBT_WORDS: Record<Doubt, (turn: number | null) => string> = {
  "readings-differ": (turn) => `Further readings of turn ${turn} disagree with the first.`,
  "intended-differs": (turn) => `What was heard in turn ${turn} is unlike what the agent meant to say.`,
  "no-words": (turn) => `Turn ${turn} sounds like speech, and no words were heard in it.`,
  "uneven-noise": () => "Noise comes and goes on the agent’s side, so the edges of its turns are unsure.",
};

export interface QueueRowView {
  variant: string;
  runStartedAt: string;
  /** The requirement that decided it. */
  expect?: string;
  /** Why it is in the queue, in sentences. */
  reasons: string[];
  /** Where to start listening. */
  turn?: number;
}

/** The required check that the verdict rests on most. */
function deciding({ verdict, checks }: Assessment) {
  const alike = checks.filter(({ outcome, feedback }) => outcome === verdict && verdict !== "passed" && !feedback);
  return alike.find(({ critical }) => critical) ?? alike[0];
}

export function queueRowView({ key, runStartedAt, assessment, why, doubt, doubtedTurn }: QueuedCall): QueueRowView {
  const ending = assessment.ending?.outcome === assessment.verdict ? assessment.ending : undefined;
  const check = ending ? undefined : deciding(assessment);
  return {
    variant: variantOf(key),
    runStartedAt,
    expect: check?.expect,
    reasons: [...(why === "doubtful" ? [] : [assessment.reason]), ...(doubt ? [DOUBT_WORDS[doubt](doubtedTurn)] : [])],
    turn: anchorOf(ending ?? check).turn ?? doubtedTurn ?? undefined,
  };
}

export interface ReviewRowView {
  label: string;
  did: string;
  /** The result that the reviewer saw. */
  result: { mark: CallVerdict | CheckOutcome; expect?: string; reason: string };
  turn?: number;
}

export type ReviewInCall = Review & Pick<ListedReview, "key" | "seen">;

export function reviewRowView(review: ReviewInCall): ReviewRowView {
  const { key, seen, requirement, turn } = review;
  const check = seen.checks.find((each) => each.requirement === requirement);
  return {
    label: callLabel(key),
    did: didWords(review),
    result: { mark: check?.outcome ?? seen.verdict, expect: check?.expect, reason: (check ?? seen).reason },
    turn: turn ?? anchorOf(check ?? deciding(seen)).turn,
  };
}
