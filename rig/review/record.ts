import { badInput } from "../model/errors.ts";
import type { Review } from "../model/review.ts";
import { count, quote, shortList } from "../model/wording.ts";
import type { NewReview, Reviews, Seen } from "../ports/reviews.ts";
import { maskPersonal } from "../secrets/personal.ts";

interface Place {
  callId: string;
  attempt?: number;
  assessment?: number;
}

type ReviewRequest = { reviewer: string; note?: string } & (
  | ({ kind: "agree" | "dispute"; requirement?: string } & Place)
  | ({ kind: "flag"; turn: number } & Place)
  | { kind: "uphold" | "reject"; disputeId: string }
);

const ONE = { limit: 1, offset: 0 };

/**
 * Appends a review, unless it only repeats its reviewer's last, as a double click or a retry does. Call it within one
 * transaction.
 */
export function recordReview(
  store: Reviews,
  request: ReviewRequest,
  stamp: Pick<Review, "id" | "at">,
): { id: string; isNew: boolean } {
  const place: Place & Partial<Pick<Review, "requirement" | "turn">> =
    "disputeId" in request ? disputeToRule(store, request.disputeId) : request;
  const seen = store.assessment(place.callId, place.attempt, place.assessment);
  if (!seen) {
    const which = `${place.assessment ? `assessment ${place.assessment}` : "assessment"} of ${place.attempt ? `attempt ${place.attempt} of ` : ""}`;
    throw badInput(`The store holds no ${which}call ${quote(place.callId)}.`, "Give the whole id of a finished call.");
  }
  // A reviewer hears what the transcript of a real call hides, and may write it down.
  const note = request.note && seen.origin !== "simulated" ? maskPersonal(request.note) : request.note;
  const review: NewReview = {
    ...{ ...stamp, kind: request.kind, reviewer: request.reviewer, note: note || null },
    ...{ callId: place.callId, attempt: seen.attempt, assessment: seen.number },
    ...{ requirement: place.requirement ?? null, turn: place.turn ?? null },
    disputeId: "disputeId" in request ? request.disputeId : null,
  };
  const repeated = repeatOf(review, seen.reviews);
  if (repeated) return { id: repeated.id, isNew: false };
  vet(review, seen);
  store.add(review);
  return { id: review.id, isNew: true };
}

function disputeToRule(store: Reviews, id: string): Review {
  const [dispute] = store.list({ id, kind: "dispute" }, ONE).items;
  if (!dispute) throw badInput(`The store holds no dispute ${quote(id)}.`);
  if (dispute.state === "withdrawn") throw badInput(`${dispute.reviewer} has withdrawn this dispute, by agreeing.`);
  return dispute;
}

const isSamePerson = (a: NewReview, b: NewReview) => a.reviewer.toLowerCase() === b.reviewer.toLowerCase();

function repeatOf(review: NewReview, earlier: Review[]): Review | undefined {
  // A ruling is said anew once someone else has ruled in between.
  const last = earlier.findLast((each) =>
    review.disputeId ? each.disputeId === review.disputeId : isSamePerson(each, review),
  );
  const fields = ["kind", "requirement", "turn", "disputeId", "note"] as const;
  return last && isSamePerson(last, review) && fields.every((field) => last[field] === review[field])
    ? last
    : undefined;
}

function vet({ requirement, turn }: NewReview, { body }: Seen): void {
  const checked = body.checks.map((check) => check.requirement);
  if (requirement !== null && !checked.includes(requirement)) {
    throw badInput(
      `This call was not checked for ${quote(requirement)}.`,
      `${checked.length > 0 ? `It was checked for ${shortList(checked, 20)}. ` : ""}To review the whole call, name no requirement.`,
    );
  }
  const turns = body.turnVerdicts.length;
  if (turn !== null && turn >= turns)
    throw badInput(`This call has no turn ${turn}.`, `It has ${count(turns, "turn")}, numbered from 0.`);
}
