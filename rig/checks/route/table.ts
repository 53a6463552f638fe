import type { RouteRule } from "../../model/route.ts";
import { duration, percent } from "../../model/wording.ts";
import { decibels, figuresOf, gainsOf } from "../../route/figures.ts";
import type { Check } from "../check.ts";
import { bounded } from "./bounded.ts";
import { keysReadBack } from "./keys-read-back.ts";

export const ROUTE_CHECKS: { [K in RouteRule["kind"]]: Check<K> } = {
  routeDelayUnder: ({ limitMs }, call, scope) =>
    bounded(
      call,
      scope,
      { max: limitMs },
      (route) => figuresOf(route, "delayMs"),
      (ms) => `Sound took ${duration(ms)}`,
      duration,
    ),
  routeGain: ({ rangeDb }, call, scope) =>
    bounded(call, scope, rangeDb, gainsOf, (db) => `The level changed by ${decibels(db)}`, decibels),
  clippedStartUnder: ({ limitMs }, call, scope) =>
    bounded(
      call,
      scope,
      { max: limitMs },
      (route) => figuresOf(route, "clippedMs"),
      (ms) => `Speech lost ${duration(ms)} from its start`,
      duration,
    ),
  dropoutsUnder: ({ limitShare }, call, scope) =>
    bounded(
      call,
      scope,
      { max: limitShare },
      (route) => figuresOf(route, "missingShare"),
      (share) => `${percent(share)} of a sentence went missing`,
      percent,
    ),
  intelligibilityOver: ({ limitShare }, call, scope) =>
    bounded(
      call,
      scope,
      { min: limitShare },
      (route) => figuresOf(route, "intelligibility"),
      (share) => `Intelligibility was ${percent(share)}`,
      percent,
    ),
  keysReadBack,
};
