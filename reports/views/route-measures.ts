import { figuresOf, gainsOf, type Way } from "../../rig/route/figures.ts";
import type { FinishedCall } from "./call-facts.ts";
import { type Rate, rateOf, type Spread, spreadOf } from "./figures.ts";

/** Over the sentences of calls to `sidetone answer`. */
export interface RouteMeasures {
  /** There and back. */
  routeDelayMs: Spread;
  gainOutDb: Spread;
  gainBackDb: Spread;
  clippedStartMs: Spread;
  dropoutShare: Spread;
  intelligibilityBack: Spread;
  /** There and back, and so the only figure that shows damage on the way out. */
  intelligibility: Spread;
  /** Of the steps that pressed keys. */
  keysReadBack: Rate;
}

export function routeMeasuresOf(calls: FinishedCall[]): RouteMeasures {
  const routes = calls.flatMap(({ hearing }) => hearing.route ?? []);
  const values = (key: Parameters<typeof figuresOf>[1], only?: Way) =>
    routes.flatMap((route) => figuresOf(route, key)).flatMap(({ way, value }) => (way === (only ?? way) ? value : []));
  const gains = (wanted: Way) => routes.flatMap(gainsOf).flatMap(({ way, value }) => (way === wanted ? value : []));
  const keys = routes.flatMap((route) => route.keys);
  return {
    routeDelayMs: spreadOf(values("delayMs")),
    gainOutDb: spreadOf(gains("out"), 1),
    gainBackDb: spreadOf(gains("back"), 1),
    clippedStartMs: spreadOf(values("clippedMs")),
    dropoutShare: spreadOf(values("missingShare"), 3),
    intelligibilityBack: spreadOf(values("intelligibility", "back"), 3),
    intelligibility: spreadOf(values("intelligibility", "round-trip"), 3),
    keysReadBack: rateOf(keys.filter(({ pressed, read }) => read === pressed).length, keys.length),
  };
}
