import { callPath } from "../../../views/desk-paths.ts";
import { hrefOf, type Route } from "../../use-route.ts";

const FILTERS = ["why", "run", "requirement", "channel", "origin", "reviewed"];

/** They have the same names in the fragment and in the API. */
export function filtersIn(route: Route): Route {
  return Object.fromEntries(FILTERS.flatMap((name) => (route[name] ? [[name, route[name]]] : [])));
}

/** A call's address, which remembers the filters that led to it. */
export function queuedCallPath(callId: string, turn: number | undefined, filters: Route): string {
  const fragment = hrefOf({ turn: turn?.toString(), queue: hrefOf(filters).slice(1) });
  return callPath(callId) + (fragment === "#" ? "" : fragment);
}

export function filtersLeadingTo(callRoute: Route): Route {
  return filtersIn(Object.fromEntries(new URLSearchParams(callRoute.queue)));
}
