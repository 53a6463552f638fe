import type { Cell } from "./call.ts";

export const GROUNDS = ["critical", "failed", "changed", "tool", "sample"] as const;

/** Why a quick check calls a scenario. */
export interface Reason {
  ground: (typeof GROUNDS)[number];
  /** "prompts/refunds.md changed". */
  detail: string;
}

export interface Chosen {
  scenario: string;
  reasons: Reason[];
  /** The styles and lines in which it is called. */
  variants: Pick<Cell, "style" | "line">[];
}

/** What a quick check chose. */
export interface Choice {
  chosen: Chosen[];
  /** What it measured changes from, and what it could not place. */
  notes: string[];
}
