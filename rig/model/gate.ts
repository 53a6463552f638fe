import type { Rung } from "./agent.ts";
import type { KnownFailure } from "./comparison.ts";

/** A failure that is excused until a date. */
export interface Waiver extends KnownFailure {
  /** By name. Absent means every one. */
  pack?: string;
  agent?: string;
  ticket: string;
  /** The last day on which it holds, as YYYY-MM-DD in UTC. */
  expires: string;
}

export interface LatencyLimit {
  /** Absent means all channels together. */
  channel?: string;
  percentile: number;
  limitMs: number;
}

/** What each run is held to, besides its baseline. Shares are from 0 to 1. */
export interface Gate {
  minPassRate?: number;
  maxInconclusive: number;
  latency: LatencyLimit[];
  known: Waiver[];
}

export const DEFAULT_GATE: Gate = { maxInconclusive: 0.1, latency: [], known: [] };

/** `quick-pass` is all that a quick check can earn. */
export const GATE_VERDICTS = ["ship", "quick-pass", "do-not-ship", "cannot-tell"] as const;
export type GateVerdict = (typeof GATE_VERDICTS)[number];

/** What one rule found in one run. */
export interface Ruling {
  rule: "critical" | "baseline" | "known" | "pass-rate" | "latency" | "inconclusive" | "reached" | "finished";
  outcome: "passed" | "failed" | "inconclusive";
  /** The rule, in the same words whatever it finds: "At least 90% of calls pass". */
  name: string;
  /** What it found, in a few words. */
  title: string;
  /** The figures, and what to do. */
  detail: string;
  /** Where it was found, if it did not pass. */
  rungs: Rung[];
  /** The calls behind it. The first is the one to listen to. */
  callIds: string[];
}

export interface WaiverState extends Waiver {
  expired: boolean;
  /** Of the calls that it names and that decided it. */
  failed: number;
  decided: number;
}

/** One pack on one agent. */
export interface GatedRun {
  pack: string;
  agent: { name: string; version: string };
  /** Absent when it could not be held. */
  runId?: string;
  /** `missing` means that an accepted one was wanted, and the store has none. */
  baseline: "compared" | "missing" | "none";
  /** Failures first. */
  rulings: Ruling[];
  known: WaiverState[];
  /** What is worth knowing, and changes no verdict. */
  notes: string[];
  /** Sentences on what was not compared with the baseline. */
  gaps?: string[];
}

/** Plain JSON. */
export interface Qualification {
  verdict: GateVerdict;
  runs: GatedRun[];
}
