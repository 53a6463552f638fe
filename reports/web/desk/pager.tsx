import { hrefOf, type Route } from "../use-route.ts";

const PAGE_SIZE = 50;

/** The page that the fragment names, as a query. */
export function pagingOf(route: Route) {
  const page = Math.max(1, Math.floor(Number(route.page)) || 1);
  return { limit: PAGE_SIZE, offset: (page - 1) * PAGE_SIZE };
}

export function Pager({ route, total }: { route: Route; total: number }) {
  const { limit, offset } = pagingOf(route);
  if (total <= limit && offset === 0) return null;
  const by = (step: number) => hrefOf({ ...route, page: String(offset / limit + 1 + step) });
  return (
    <nav class="pager" aria-label="Pages">
      <span class="quiet">
        {Math.min(total, offset + 1)} to {Math.min(total, offset + limit)} of {total.toLocaleString("en")}
      </span>
      {offset > 0 && <a href={by(-1)}>Previous page</a>}
      {offset + limit < total && <a href={by(1)}>Next page</a>}
    </nav>
  );
}
