import type { Reply } from "../dialogue/dialogue.ts";
import type { Spoken } from "./mouth.ts";
import type { Callee, Screener } from "./screener.ts";

/** What follows once some speech has been heard. */
export type Sequel = Pick<Reply, "hangUp" | "next">;

export type State =
  | { name: "screening"; screener: Screener; openings: Record<Callee, Reply>; sinceMs: number }
  | { name: "listening" }
  /** `holdAtMs` is when to say "One moment." */
  | { name: "thinking"; holdAtMs: number }
  /** `sinceMs` is when the goodbye was queued. With `next`, it goes on to that and does not hang up. */
  | { name: "leaving"; sinceMs: number; next?: Reply["next"]; cancelled?: true }
  | { name: "ended" };

/** Speech that the caller has not heard: it was interrupted, or held back because they had gone on talking. */
export interface Owed {
  speech: Spoken[];
  sequel: Sequel;
  /** Whether its statements still need saying after the caller's next turn. */
  isNews: boolean;
}
