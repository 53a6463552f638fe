import { QUEUE_REASONS, SAMPLE_ONE_IN } from "../../../../rig/model/review.ts";
import type { QueueChoices } from "../../../../rig/ports/reviews.ts";
import type { ApiQueue, ApiQueuedCall } from "../../../api/review.ts";
import { dateTime } from "../../../views/phrases.ts";
import { REASON_NAMES } from "../../../views/review-rows.ts";
import { Card, Icon, Tag } from "../../parts.tsx";
import type { Route } from "../../use-route.ts";
import { Loaded, useApi } from "../api.tsx";
import { useCallOrder } from "../call/order.ts";
import { Pager, pagingOf } from "../pager.tsx";
import { Choice, ORIGINS, type Routed } from "./choice.tsx";
import { filtersIn, queuedCallPath } from "./filters.ts";

export function Queue({ route, setRoute, choices }: Routed & { choices?: QueueChoices }) {
  const filters = filtersIn(route);
  const asked = useApi<ApiQueue>("/reviews/queue", { ...filters, ...pagingOf(route) });
  useCallOrder(
    "Review queue",
    asked.data?.items.map(({ callId }) => callId),
  );
  const routed = { route, setRoute };
  const named = (names: string[] = []) => names.map((name) => [name, name] as const);
  const whyButton = (why: string, name: string, calls?: number) => (
    <button
      type="button"
      key={why}
      aria-pressed={(route.why ?? "") === why}
      onClick={() => setRoute({ ...filters, why })}
    >
      {name} <b>{calls?.toLocaleString("en")}</b>
    </button>
  );
  return (
    <Card
      title={route.reviewed === "true" ? "Reviewed calls" : "Calls to review"}
      note={`Critical first, then new, then by day. Of the passes that were heard clearly, 1 in ${SAMPLE_ONE_IN} is sampled`}
    >
      <div class="filters">
        {whyButton("", "All")}
        {QUEUE_REASONS.map((why) => whyButton(why, REASON_NAMES[why], asked.data?.counts[why]))}
      </div>
      <div class="filters review-choices">
        <Choice
          {...routed}
          name="run"
          label="Run"
          none="Any run"
          options={choices?.runs.map(({ id, pack }) => [id, `${id} ${pack}`]) ?? []}
        />
        <Choice
          {...routed}
          name="requirement"
          label="Requirement"
          none="Any requirement"
          options={named(choices?.requirements)}
        />
        <Choice {...routed} name="channel" label="Channel" none="Any channel" options={named(choices?.channels)} />
        <Choice {...routed} name="origin" label="Origin" none="Simulated and real" options={ORIGINS} />
        <Choice {...routed} name="reviewed" label="Reviewed" none="Not yet reviewed" options={[["true", "Reviewed"]]} />
      </div>
      <Loaded asked={asked}>
        {({ items, total }) => (
          <>
            {items.map((call) => (
              <QueueRow key={call.callId} call={call} filters={filters} />
            ))}
            {total === 0 && <Empty isFiltered={Object.keys(filters).length > 0} choices={choices} />}
            <Pager route={route} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}

function Empty({ isFiltered, choices }: { isFiltered: boolean; choices?: QueueChoices }) {
  return (
    <p class="empty">
      {isFiltered ? (
        <>
          No call fits these filters. <a href="/review">Show the whole queue</a>
        </>
      ) : choices?.runs.length === 0 ? (
        <>
          No call has been stored yet. Make some with <code>sidetone run</code>, or bring in real ones with{" "}
          <code>sidetone import</code>.
        </>
      ) : (
        <>
          No call waits for a review. Any other can be reviewed from its page, under <a href="/runs">Runs</a>.
        </>
      )}
    </p>
  );
}

function QueueRow({ call, filters }: { call: ApiQueuedCall; filters: Route }) {
  const { variant, runStartedAt, expect, reasons, turn } = call.view;
  return (
    <a class="call-row queue-row" href={queuedCallPath(call.callId, turn, filters)}>
      <Icon mark={call.verdict} />
      <span>
        <strong>{call.scenario}</strong> <Tag tone="channel">{call.channel}</Tag> {variant && <Tag>{variant}</Tag>}{" "}
        {call.origin === "imported" && <Tag>real call</Tag>} {call.critical && <Tag tone="critical">critical</Tag>}{" "}
        {call.new && <Tag tone="failed newly">new</Tag>}
        {expect && <span class="reason">{expect}</span>}
        {reasons.map((reason) => (
          <span key={reason} class="quiet reason">
            {reason}
          </span>
        ))}
      </span>
      <small class="quiet">
        <b>{call.why ? REASON_NAMES[call.why] : "not queued"}</b>
        <time dateTime={runStartedAt}>{dateTime(runStartedAt)}</time>
      </small>
    </a>
  );
}
