import type { RouteRule } from "../../model/route.ts";
import type { Row } from "./check-rows.ts";

export const ROUTE_ROWS: Record<RouteRule["kind"], Row> = {};
