import type { ComponentChildren } from "preact";
import { useContext, useEffect, useRef } from "preact/hooks";
import { sum } from "../../rig/model/collections.ts";
import { STATUSES } from "../views/call-facts.ts";
import type { CallRow, FoundCalls } from "../views/call-rows.ts";
import { clockTime, markName } from "../views/phrases.ts";
import { CallLink } from "./links.ts";
import { Card, Icon, SearchBox, Tag } from "./parts.tsx";
import type { Route } from "./use-route.ts";

/** The filters that are set from elsewhere on the page. */
const CHIPS = ["problem", "scenario", "channel"] as const;

interface Props {
  /** Absent until they have been fetched. */
  found?: FoundCalls;
  route: Route;
  setRoute(route: Route): void;
  /** A call with no attempt is then still to come. */
  isLive?: boolean;
  /** The way to further calls. */
  children: ComponentChildren;
}

export function CallList({ found, route, setRoute, isLive, children }: Props) {
  const { items = [], byStatus = {} } = found ?? {};
  const filters = useRef<HTMLFieldSetElement>(null);
  // The keyboard follows the eye, so that the next Tab is in the list.
  useEffect(() => {
    if (!route.page && !route.status && !CHIPS.some((name) => route[name])) return;
    if (filters.current?.contains(document.activeElement) && document.activeElement !== filters.current) return;
    filters.current?.focus({ preventScroll: true });
    filters.current?.parentElement?.scrollIntoView();
  }, [Boolean(found), route.page, ...CHIPS.map((name) => route[name])]);

  const filter = (by: Route) => setRoute({ ...route, page: "", ...by });
  return (
    <Card title="Calls" note="Failures first">
      <fieldset class="filters" ref={filters} tabIndex={-1} aria-label="Filters">
        <SearchBox
          label="Search calls"
          hint="Search names and words; -word leaves out"
          text={route.q}
          onType={(text) => filter({ q: text })}
        />
        {CHIPS.filter((name) => route[name]).map((name) => (
          <button type="button" key={name} aria-pressed="true" onClick={() => filter({ [name]: "" })}>
            {route[name]} ×
          </button>
        ))}
        <button type="button" aria-pressed={!route.status} onClick={() => filter({ status: "" })}>
          All <b>{sum(STATUSES, (status) => byStatus[status] ?? 0)}</b>
        </button>
        {STATUSES.filter((status) => status in byStatus).map((status) => (
          <button type="button" key={status} aria-pressed={route.status === status} onClick={() => filter({ status })}>
            <Icon mark={status} /> {isLive && status === "never-run" ? "to come" : markName(status)}{" "}
            <b>{byStatus[status]}</b>
          </button>
        ))}
      </fieldset>
      {items.map((row) => (
        <Row key={row.id} row={isLive && row.status === "never-run" ? { ...row, reason: "" } : row} />
      ))}
      {found?.items.length === 0 && <p class="empty">No call fits these filters.</p>}
      {children}
    </Card>
  );
}

function Row({ row }: { row: CallRow }) {
  const { id, scenario, channel, style, line, repeat, status, critical, reason, attempts, lengthMs, turn } = row;
  const callLink = useContext(CallLink);
  return (
    <a class="call-row" href={callLink(id, turn)}>
      <Icon mark={status} />
      <span>
        <strong>{scenario}</strong> <Tag tone="channel">{channel}</Tag> <Tag>{style}</Tag> <Tag>{line}</Tag>{" "}
        {repeat > 1 && <Tag>repeat {repeat}</Tag>} {attempts > 1 && <Tag>{attempts} attempts</Tag>}{" "}
        {critical && <Tag tone="critical">critical</Tag>}
        {status !== "passed" && <span class="quiet reason">{reason}</span>}
      </span>
      <time class="quiet">{lengthMs !== undefined && clockTime(lengthMs)}</time>
    </a>
  );
}
