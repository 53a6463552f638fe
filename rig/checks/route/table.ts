import type { RouteRule } from "../../model/route.ts";
import type { Check } from "../check.ts";

export const ROUTE_CHECKS: { [K in RouteRule["kind"]]: Check<K> } = {};
