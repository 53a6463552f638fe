// What reviewers said, as the report and the desk both show it.
import type { ComponentChildren } from "preact";
import { useContext } from "preact/hooks";
import type { DisputeState } from "../../rig/model/review.ts";
import { dateTime } from "../views/phrases.ts";
import { DISPUTE_WORDS, OUTDATED_WORDS, type ReviewView } from "../views/reviews.ts";
import type { RunReviews } from "../views/run-reviews.ts";
import { CallLink } from "./links.ts";
import { Card, Tag } from "./parts.tsx";

export function DisputeMark({ state }: { state?: DisputeState | null }) {
  return state ? <Tag tone={`review-mark ${state}`}>{DISPUTE_WORDS[state]}</Tag> : null;
}

export function FlagMark({ flagged }: { flagged?: boolean }) {
  return flagged ? <Tag tone="review-mark">flagged</Tag> : null;
}

type Said = Pick<ReviewView, "reviewer" | "did" | "at" | "note" | "state"> & { isOutdated?: boolean };

export function ReviewWords({ reviewer, did, at, note, state, isOutdated }: Said) {
  return (
    <>
      <p class="review-line">
        <span>
          <bdi>{reviewer}</bdi> {did} {state && <Tag tone={`review-mark ${state}`}>{state}</Tag>}{" "}
          {isOutdated && <Tag>{OUTDATED_WORDS}</Tag>}
        </span>
        <time class="quiet" dateTime={at}>
          {dateTime(at)}
        </time>
      </p>
      {note && <blockquote class="review-note">{note}</blockquote>}
    </>
  );
}

/** `below` gives what can be done about a dispute. */
export function ReviewHistory({
  reviews,
  below,
}: {
  reviews: ReviewView[];
  below?(dispute: ReviewView): ComponentChildren;
}) {
  if (reviews.length === 0) return null;
  return (
    <ol class="rows review-history" aria-label="Reviews, oldest first">
      {reviews.map((review) => (
        <li key={review.id}>
          <ReviewWords {...review} />
          {review.rulings.map((ruling) => (
            <div key={ruling.id} class="ruling">
              <ReviewWords {...ruling} isOutdated={false} />
            </div>
          ))}
          {review.kind === "dispute" && below?.(review)}
        </li>
      ))}
    </ol>
  );
}

const FIRST_OBJECTIONS = 5;

export function RunReviewsCard({ headline, objections, children }: RunReviews & { children?: ComponentChildren }) {
  const callLink = useContext(CallLink);
  const rows = (some: RunReviews["objections"]) => (
    <ul class="rows">
      {some.map((objection) => (
        <li key={objection.id}>
          <a href={callLink(objection.callId, objection.turn)}>{objection.label}</a>
          <ReviewWords {...objection} />
        </li>
      ))}
    </ul>
  );
  return (
    <Card title="Reviews" note="They change no result">
      <p class="reviews-headline">{headline}</p>
      {objections.length > 0 && rows(objections.slice(0, FIRST_OBJECTIONS))}
      {objections.length > FIRST_OBJECTIONS && (
        <details class="more-objections">
          <summary class="quiet">{objections.length - FIRST_OBJECTIONS} more</summary>
          {rows(objections.slice(FIRST_OBJECTIONS))}
        </details>
      )}
      {children}
    </Card>
  );
}

export function Reviews({ reviews }: { reviews: ReviewView[] }) {
  if (reviews.length === 0) return null;
  return (
    <Card title="Reviews" note="They change no result">
      <ReviewHistory reviews={reviews} />
    </Card>
  );
}
