import { quote } from "../../rig/model/wording.ts";
import type { GivingUp } from "../../rig/ports/caller.ts";
import { lastQuestion } from "../../rig/words/dialogue.ts";
import { similarity } from "../../rig/words/match.ts";

/** The caller tells the agent one thing this many times, and no more. */
export const MAX_TELLINGS = 3;
/** Loose enough for a misheard word. */
const SAME_QUESTION = 0.8;

export function asksTheSame(turn: string, other: string): boolean {
  return similarity(lastQuestion(turn), lastQuestion(other)) >= SAME_QUESTION;
}

export function noProgress(turn: string): GivingUp {
  const detail = `The agent made no progress: it repeated one question, asking ${quote(lastQuestion(turn))} a fourth time.`;
  return { reason: "no-progress", detail };
}
