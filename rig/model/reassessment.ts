import type { CallVerdict, CheckOutcome } from "./assessment.ts";
import type { CallKey } from "./call.ts";
import type { Edits } from "./comparison.ts";
import type { Run } from "./run.ts";

/** Why a call keeps the verdict that it had. */
export const KEEPS = {
  scenario: "Today's pack lacks the scenario, or its caller, line or world has been edited. Run it again",
  masked: "The store has only the masked form of a secret or a personal detail, and a check could turn on it",
  "masked-words": "Personal details were masked in the words. Give --hear and --pack to take them from the audio",
  "no-audio": "The audio is needed, and has been removed",
  unheard: "The call was never heard. Give --hear",
  recogniser: "A check must listen again, and another recogniser heard the call. Give --agent for that one, or --hear",
  judge: "The judge must rule again. Give --agent with a judge",
  broken: "A check, the judge or the recogniser broke",
} as const;
export type Keep = keyof typeof KEEPS;

export interface CheckMove {
  requirement: string;
  /** Each is absent where the requirement did not apply to the call. */
  was?: CheckOutcome;
  is?: CheckOutcome;
  feedback?: true;
  /** Today's, or else the earlier one. */
  reason: string;
  turn?: number;
  /** Present when that turn has been heard as other words. */
  heard?: { was: string; is: string };
}

/** A call whose verdict moved, or that of one of its checks. */
export interface Move {
  callId: string;
  key: CallKey;
  was: CallVerdict;
  is: CallVerdict;
  reason: string;
  checks: CheckMove[];
}

export interface Kept {
  callId: string;
  why: Keep;
  detail?: string;
}

/** What decides a run's verdicts, besides its records. */
export type Pins = Pick<Run, "method" | "speech" | "models"> & {
  requirements: Run["pack"]["requirements"];
  /** The ids that each scenario names. */
  requires: Record<string, string[]>;
};

/** One application of today's checks to a stored run. */
export interface Reassessment {
  /** ISO 8601. */
  at: string;
  rigVersion: string;
  /** Absent if the run's own requirements were applied. */
  edits?: Edits;
  /** Present when the audio was heard again. */
  recogniser?: string;
  /** The calls that were assessed again, whether they moved or not. */
  calls: number;
  moves: Move[];
  kept: Kept[];
  /** The calls whose verdicts rest on other pins than the run now has. No comparison takes them. */
  behind: string[];
  /** What the run had before, where that differs. */
  replaced?: Pins;
}
