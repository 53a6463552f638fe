import type { Evidence } from "../model/assessment.ts";
import type { Span } from "../model/call.ts";
import type { Cause } from "../model/errors.ts";

/** Something happened within this span. The other fields order things that the clock cannot. */
export interface Place extends Span {
  /** Indexes the record's events. */
  event?: number;
  /** Offsets into the text of one of the hearing's turns. */
  words?: { turn: number; start: number; end: number };
}

export interface Moment extends Place {
  /** Why it is not known more exactly, when its condition was inconclusive. */
  doubt?: { cause: Cause; reason: string };
}

/** The part of the call that `before` and `after` leave to a check. */
export interface Scope {
  before?: Moment;
  after?: Moment;
}

export type Side = "in" | "out" | "unclear";

export function instant(atMs: number): Span {
  return { startMs: atMs, endMs: atMs };
}

export function sideOf(place: Place, { before, after }: Scope): Side {
  const sides = [before && against(place, before, "before"), after && against(place, after, "after")];
  return sides.includes("out") ? "out" : sides.includes("unclear") ? "unclear" : "in";
}

function against(place: Place, moment: Moment, wanted: "before" | "after"): Side {
  const order = orderOf(place, moment);
  return order === "unclear" ? order : order === wanted ? "in" : "out";
}

function orderOf(place: Place, moment: Moment): "before" | "after" | "same" | "unclear" {
  if (place.words && place.words.turn === moment.words?.turn) {
    if (place.words.end <= moment.words.start) return "before";
    return place.words.start >= moment.words.end ? "after" : "same";
  }
  if (place.event !== undefined && place.event === moment.event) return "same";
  const [isBefore, isAfter] = [place.endMs <= moment.startMs, place.startMs >= moment.endMs];
  if (isBefore && isAfter) {
    // Within one instant, requests keep the record's order, and the agent's words follow them.
    return (place.event ?? Number.POSITIVE_INFINITY) < (moment.event ?? Number.POSITIVE_INFINITY) ? "before" : "after";
  }
  if (isBefore || isAfter) return isBefore ? "before" : "after";
  // Tools that an agent reports after the fact are taken to have run in the order of its reports.
  const areReports = place.startMs === moment.startMs && place.event !== undefined && moment.event !== undefined;
  return areReports ? ((place.event ?? 0) < (moment.event ?? 0) ? "before" : "after") : "unclear";
}

/** Why a side is unclear. `what` is a clause, such as "the agent said “shipped”". */
export function unclearSide(what: string, scope: Scope): { cause: Cause; reason: string } {
  const doubt = scope.before?.doubt ?? scope.after?.doubt;
  if (doubt)
    return {
      cause: doubt.cause,
      reason: `It is not known whether ${what} before or after its condition held. ${doubt.reason}`,
    };
  return { cause: "rig", reason: `It is too close to tell whether ${what} before or after its condition held.` };
}

/** It may have held at any time from the first of the evidence on, or never. */
export function perhapsFrom(evidence: Evidence[]): Place {
  const starts = evidence.map((item) => item.startMs);
  return {
    startMs: starts.length > 0 ? Math.min(...starts) : Number.NEGATIVE_INFINITY,
    endMs: Number.POSITIVE_INFINITY,
  };
}
