import type { ApiRunReviews } from "../../../api/review.ts";
import { RunReviewsCard } from "../../reviews.tsx";
import { hrefOf } from "../../use-route.ts";
import { Failure, useApi } from "../api.tsx";

export function ReviewsOfRun({ runId }: { runId: string }) {
  const { data, error } = useApi<ApiRunReviews>(`/runs/${encodeURIComponent(runId)}/reviews`);
  if (error) return <Failure message={`Its reviews could not be read. ${error}`} />;
  if (!data || (!data.view.reviews && data.queued === 0)) return null;
  const { reviews = { headline: "No call reviewed", objections: [] } } = data.view;
  return (
    <RunReviewsCard {...reviews}>
      {data.queued > 0 && (
        <p class="card-foot">
          <a href={`/review${hrefOf({ run: runId })}`}>{data.queued.toLocaleString("en")} in the review queue →</a>
        </p>
      )}
    </RunReviewsCard>
  );
}
