import { useState } from "preact/hooks";
import type { ApiQueue } from "../../../api/review.ts";
import { useKeys } from "../../use-keys.ts";
import { hrefOf, useRoute } from "../../use-route.ts";
import { useApi } from "../api.tsx";
import { filtersLeadingTo, queuedCallPath } from "./filters.ts";

export function NextInQueue({ callId }: { callId: string }) {
  const [route] = useRoute();
  const [filters] = useState(() => filtersLeadingTo(route));
  const { data, error } = useApi<ApiQueue>("/reviews/queue", { ...filters, after: callId, limit: 1 });
  const [next] = data?.items ?? [];
  const path = next && queuedCallPath(next.callId, next.view.turn, filters);
  useKeys({ q: () => path && location.assign(path) });
  const isFiltered = Object.keys(filters).length > 0;
  const others = data && (data.total > 0 ? `${data.total.toLocaleString("en")} more` : "No more");
  return (
    <p class="review-next">
      <a href={`/review${isFiltered ? hrefOf(filters) : ""}`}>
        {others ? `${others} in the ${isFiltered ? "filtered " : ""}queue` : "The queue"}
        {error && " could not be read"}
      </a>
      {path && (
        <a href={path} aria-keyshortcuts="q">
          Next in the queue <Key name="q" />
        </a>
      )}
    </p>
  );
}

/** For the eye. `aria-keyshortcuts` tells the rest. */
export function Key({ name }: { name: string }) {
  return (
    <span aria-hidden="true">
      <kbd>{name}</kbd>
    </span>
  );
}
