import { useRef, useState } from "preact/hooks";
import type { Page } from "../../../../rig/model/paging.ts";
import type { ApiReview } from "../../../api/review.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { Card, Icon, Tag } from "../../parts.tsx";
import { ReviewWords } from "../../reviews.tsx";
import { hrefOf } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { Pager, pagingOf } from "../pager.tsx";
import { Choice, type Routed } from "./choice.tsx";
import { Ruling } from "./ruling.tsx";

export function Disputes({ route, setRoute, onRuled }: Routed & { onRuled(): void }) {
  const state = route.state || "open";
  const { requirement } = route;
  const asked = useApi<Page<ApiReview>>("/reviews", { state, requirement, ...pagingOf(route) });
  const [saved, setSaved] = useState("");
  const status = useRef<HTMLParagraphElement>(null);
  const onSent = ({ reviewer, view }: ApiReview) => {
    setSaved(`Saved: ${reviewer} ${view.did} of ${view.label}.`);
    // Its row is about to leave the list, and the focus would go with it.
    status.current?.focus({ preventScroll: true });
    asked.reload();
    onRuled();
  };
  const options = [
    ["upheld", "Upheld"],
    ["rejected", "Rejected"],
    ["withdrawn", "Withdrawn"],
  ] as const;
  return (
    <Card title="Disputes" note="Uphold one if the assessment is wrong, and reject it if the assessment is right">
      <div class="filters review-choices">
        <Choice {...{ route, setRoute }} name="state" label="State" none="Open" options={[...options]} />
        {requirement && (
          <Choice {...{ route, setRoute }} name="requirement" label="Requirement" none="Any requirement" options={[]} />
        )}
        <p class="saved passed" role="status" tabIndex={-1} ref={status}>
          {saved}
        </p>
      </div>
      <Loaded asked={asked}>
        {({ items, total }) => (
          <>
            <Rows reviews={items} onSent={onSent} />
            {total === 0 && (
              <p class="empty">
                No dispute is {state}. To raise one, open a call and choose “The assessment looks wrong”.
              </p>
            )}
            <Pager route={route} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

export function Flags({ route }: Routed) {
  const asked = useApi<Page<ApiReview>>("/reviews", { kind: "flag", ...pagingOf(route) });
  return (
    <Card title="Flagged turns" note="Something went wrong that no check covers. Each may call for a new requirement">
      <Loaded asked={asked}>
        {({ items, total }) => (
          <>
            <Rows reviews={items} />
            {total === 0 && (
              <p class="empty">No turn has been flagged. To flag one, open a call and select the turn.</p>
            )}
            <Pager route={route} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Rows({ reviews, onSent }: { reviews: ApiReview[]; onSent?(ruling: ApiReview): void }) {
  return (
    <ul class="rows review-rows">
      {reviews.map((review) => {
        const { label, did, result, turn } = review.view;
        const fragment = hrefOf({ attempt: String(review.attempt), turn: turn?.toString() });
        return (
          <li key={review.id}>
            <Icon mark={result.mark} />
            <div>
              <a href={callPath(review.callId) + fragment}>{label}</a>{" "}
              {review.origin === "imported" && <Tag>real call</Tag>}
              {result.expect && <p>{result.expect}</p>}
              <p class="quiet">{result.reason}</p>
            </div>
            <div>
              <ReviewWords {...review} did={did} isOutdated={!review.current} />
              {onSent && <Ruling dispute={review} onSent={onSent} />}
            </div>
          </li>
        );
      })}
    </ul>
  );
}
