import type { Rung } from "./agent.ts";
import type { CallKey } from "./call.ts";
import type { Run } from "./run.ts";

/** A stored call that passed or failed. */
export interface PastCall {
  key: CallKey;
  rung: Rung;
  failed: boolean;
  /** ISO 8601. */
  startedAt: string;
  /** How long it held one of the run's places. Absent if it did not run its course. */
  heldMs?: number;
  /** Whether the world had yet to tell this channel's calls apart. */
  alone: boolean;
  tools: string[];
  /** The requirements that applied to it, and those that did not. */
  applied: string[];
  idle: string[];
}

/** A run, with calls from those cells whose latest result it holds. */
export interface PastRun extends Pick<Run, "id" | "startedAt" | "pack" | "agent" | "speech"> {
  calls: PastCall[];
}
