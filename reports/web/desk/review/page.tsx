import type { ApiReviewSummary } from "../../../api/review.ts";
import { hrefOf, useRoute } from "../../use-route.ts";
import { useApi } from "../api.tsx";
import { useTitle } from "../use-title.ts";
import { AgreementTab } from "./agreement.tsx";
import { Disputes, Flags } from "./lists.tsx";
import { Queue } from "./queue.tsx";

export function ReviewPage() {
  const [route, setRoute] = useRoute();
  const { data: summary, reload } = useApi<ApiReviewSummary>("/reviews/summary");
  const routed = { route, setRoute };
  const queue = { tab: "", name: "Queue", count: summary?.queued, body: <Queue {...routed} choices={summary?.view} /> };
  const tabs = [
    queue,
    {
      tab: "disputes",
      name: "Disputes",
      count: summary?.openDisputes,
      body: <Disputes {...routed} onRuled={reload} />,
    },
    { tab: "flags", name: "Flags", count: undefined, body: <Flags {...routed} /> },
    { tab: "agreement", name: "Agreement", count: undefined, body: <AgreementTab {...routed} /> },
  ];
  const shown = tabs.find(({ tab }) => tab === route.tab) ?? queue;
  useTitle(shown === queue ? "Review" : shown.name);
  return (
    <>
      <div class="page-head">
        <h1>Review</h1>
        <span class="quiet">Listen, and say whether the assessment is right. No review changes a result.</span>
      </div>
      <nav class="tabs review-tabs" aria-label="Review">
        {tabs.map(({ tab, name, count }) => (
          <a key={tab} href={hrefOf({ tab })} aria-current={tab === shown.tab}>
            {name}{" "}
            {count !== undefined && (
              <small>
                {count.toLocaleString("en")}
                {tab === "disputes" && " open"}
              </small>
            )}
          </a>
        ))}
      </nav>
      {shown.body}
    </>
  );
}
