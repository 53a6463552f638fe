import { useMemo, useState } from "preact/hooks";
import { callRowOf, findCalls, searchTextOf } from "../views/call-rows.ts";
import type { PageData } from "../views/page-data.ts";
import { CallList } from "./call-list.tsx";
import type { Route } from "./use-route.ts";

const FIRST_ROWS = 100;

/** The list of a report, which holds all its calls. */
export function ReportCalls({ data, ...routing }: { data: PageData; route: Route; setRoute(route: Route): void }) {
  const [shown, setShown] = useState(FIRST_ROWS);
  const { run, calls } = data;
  const all = useMemo(() => ({ run, rows: calls.map(callRowOf), texts: calls.map(searchTextOf) }), [data]);
  const { items, byStatus } = findCalls(all, routing.route);
  return (
    <CallList found={{ items: items.slice(0, shown), byStatus }} {...routing}>
      {items.length > shown && (
        <p class="empty">
          <button type="button" onClick={() => setShown(shown * 4)}>
            Show more ({items.length - shown} left)
          </button>
        </p>
      )}
    </CallList>
  );
}
