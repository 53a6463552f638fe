import type { Span } from "./call.ts";
import type { Range } from "./pack.ts";

/** Checks on a call to `sidetone answer`. */
export type RouteRule =
  | { kind: "routeDelayUnder"; limitMs: number }
  | { kind: "routeGain"; rangeDb: Range }
  | { kind: "clippedStartUnder"; limitMs: number }
  | { kind: "dropoutsUnder"; limitShare: number }
  | { kind: "intelligibilityOver"; limitShare: number }
  | { kind: "keysReadBack" };

/** Speech whose original is known, as it reached the caller's ear. */
export interface Passage extends Span {
  /** The far end's own speech comes `back`. The caller's, played back by the far end, has made the `round-trip`. */
  way: "back" | "round-trip";
  gainDb: number;
  /** How much of its start was missing. */
  clippedMs: number;
  /** Of the rest of its speech, from 0 to 1. */
  missingShare: number;
  /** STOI, from 0 to 1. */
  intelligibility: number;
  /** On a round trip: the time that the route took, both ways together. */
  delayMs?: number;
}

/** What the caller sent, or waited for, and did not get. */
export interface Absence extends Span {
  what: "greeting" | "answer" | "play-back";
}

export interface KeysReadBack extends Span {
  pressed: string;
  /** `?` stands for a key whose name could not be made out. Absent if the far end read nothing back. */
  read?: string;
}

export interface RouteHearing {
  /** In order. Empty when none of the known speech was heard. */
  passages: Passage[];
  absences: Absence[];
  keys: KeysReadBack[];
}
