import { PASSED_ALL_SHOWN } from "../../../../rig/model/imported.ts";
import type { ApiRealCalls } from "../../../api/real-calls.ts";
import { callPath } from "../../../views/desk-paths.ts";
import { clockTime, dateTime } from "../../../views/phrases.ts";
import { FORM_NAMES } from "../../../views/real-calls.ts";
import { Card, Icon, SearchBox, Tag } from "../../parts.tsx";
import { hrefOf } from "../../use-route.ts";
import { type Asked, Loaded } from "../api.tsx";
import { useCallOrder } from "../call/order.ts";
import { Pager } from "../pager.tsx";
import { Choice, type Routed } from "../review/choice.tsx";

const VERDICTS = ["failed", "error", "inconclusive", "passed"] as const;

/** `title` is that of the failure which the calls are narrowed to. */
export function Calls({ asked, title, route, setRoute }: Routed & { asked: Asked<ApiRealCalls>; title?: string }) {
  useCallOrder(
    "Real calls",
    asked.data?.items.map(({ id }) => id),
  );
  const counts = asked.data?.verdicts;
  const anyFailure = { ...route, requirement: "", pack: "", page: "" };
  return (
    <Card title="Calls" note="The last to be imported comes first">
      <div class="filters">
        <SearchBox
          label="Search file names"
          hint="Search file names"
          text={route.search}
          onType={(text) => setRoute({ ...route, page: "", search: text })}
        />
        <Choice
          {...{ route, setRoute }}
          name="form"
          label="Form"
          none="Any form"
          options={Object.entries(FORM_NAMES)}
        />
        {VERDICTS.filter((verdict) => counts?.[verdict] || verdict === route.verdict).map((verdict) => (
          <button
            type="button"
            key={verdict}
            aria-pressed={route.verdict === verdict}
            onClick={() => setRoute({ ...anyFailure, verdict: route.verdict === verdict ? "" : verdict })}
          >
            <Icon mark={verdict} /> <b>{counts?.[verdict].toLocaleString("en")}</b> {verdict}
          </button>
        ))}
      </div>
      <div role="status">
        {title && (
          <p class="notice">
            Only calls with this failure: <b>{title}</b>. <a href={hrefOf(anyFailure)}>Show the others too</a>
          </p>
        )}
        {route.run && (
          <p class="notice">
            Only the import {route.run}. <a href={hrefOf({ ...route, run: "", page: "" })}>Show every import</a>
          </p>
        )}
      </div>
      <Loaded asked={asked}>
        {({ items, total }) => (
          <>
            {items.map(({ id, source, form, verdict, reason, turn, durationMs, importedAt }) => (
              <a key={id} class="call-row queue-row" href={callPath(id, turn ?? undefined)}>
                <Icon mark={verdict} />
                <span>
                  <strong>{source}</strong> <Tag tone="channel">{FORM_NAMES[form]}</Tag>{" "}
                  {reason === PASSED_ALL_SHOWN && <Tag tone="passed">nothing amiss</Tag>}
                  <span class="quiet reason">{reason}</span>
                </span>
                <small class="quiet">
                  {durationMs !== null && <b>{clockTime(durationMs)}</b>}
                  <time dateTime={importedAt}>{dateTime(importedAt)}</time>
                </small>
              </a>
            ))}
            {total === 0 && (
              <p class="empty">
                No call fits these filters. <a href="/real-calls">Show them all</a>
              </p>
            )}
            <Pager route={route} total={total} />
          </>
        )}
      </Loaded>
    </Card>
  );
}
