import { useEffect, useRef, useState } from "preact/hooks";
import { STATUSES } from "../views/call-facts.ts";
import { matchesSearch } from "../views/call-search.ts";
import type { CallView } from "../views/call-view.ts";
import { callFragment, clockTime, markName } from "../views/phrases.ts";
import type { RunView } from "../views/run-view.ts";
import { Card, Icon, Tag } from "./parts.tsx";
import type { Route } from "./use-route.ts";

const PAGE_ROWS = 100;

export function CallList({
  run,
  calls,
  route,
  setRoute,
}: {
  run: RunView;
  calls: CallView[];
  route: Route;
  setRoute(route: Route): void;
}) {
  const [rows, setRows] = useState(PAGE_ROWS);
  const filters = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (route.problem) filters.current?.scrollIntoView({ block: "center" });
  }, [route.problem]);

  const findings = [
    ...run.problems,
    ...run.undecided,
    ...run.feedback,
    ...run.apart.flatMap(({ problems }) => problems),
  ].filter(({ title }) => title === route.problem);
  const inProblem = new Set(findings.flatMap(({ callIds }) => callIds));
  const found = calls.filter(
    (call) => (!route.problem || inProblem.has(call.id)) && matchesSearch(call, route.q ?? ""),
  );
  const having = (status: string) => found.filter((call) => !status || call.status === status);
  const shown = having(route.status ?? "");
  return (
    <Card title="Calls" note="Failures first">
      <div class="filters" ref={filters}>
        <input
          type="search"
          aria-label="Search calls"
          placeholder="Search names and words; -word leaves out"
          value={route.q ?? ""}
          onInput={(event) => setRoute({ ...route, q: event.currentTarget.value })}
        />
        {route.problem && (
          <button type="button" aria-pressed="true" onClick={() => setRoute({ ...route, problem: "" })}>
            {route.problem} ×
          </button>
        )}
        <button type="button" aria-pressed={!route.status} onClick={() => setRoute({ ...route, status: "" })}>
          All <b>{found.length}</b>
        </button>
        {STATUSES.filter((status) => calls.some((call) => call.status === status)).map((status) => (
          <button
            type="button"
            key={status}
            aria-pressed={route.status === status}
            onClick={() => setRoute({ ...route, status })}
          >
            <Icon mark={status} /> {markName(status)} <b>{having(status).length}</b>
          </button>
        ))}
      </div>
      {shown.slice(0, rows).map((call) => (
        <CallRow key={call.id} call={call} />
      ))}
      {shown.length === 0 && <p class="empty">No call fits these filters.</p>}
      {shown.length > rows && (
        <p class="empty">
          <button type="button" onClick={() => setRows(rows * 4)}>
            Show more ({shown.length - rows} left)
          </button>
        </p>
      )}
    </Card>
  );
}

function CallRow({ call: { id, key, status, critical, reason, attempts } }: { call: CallView }) {
  const last = attempts.at(-1);
  return (
    <a class="call-row" href={callFragment(id)}>
      <Icon mark={status} />
      <span>
        <strong>{key.scenario}</strong> <Tag tone="channel">{key.channel}</Tag> <Tag>{key.style}</Tag>{" "}
        <Tag>{key.line}</Tag> {key.repeat > 1 && <Tag>repeat {key.repeat}</Tag>}{" "}
        {attempts.length > 1 && <Tag>{attempts.length} attempts</Tag>} {critical && <Tag tone="critical">critical</Tag>}
        {status !== "passed" && <span class="quiet reason">{reason}</span>}
      </span>
      <time class="quiet">{last && clockTime(last.ending.atMs)}</time>
    </a>
  );
}
