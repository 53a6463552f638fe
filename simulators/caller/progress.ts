import { quote } from "../../rig/model/wording.ts";
import type { GivingUp } from "../../rig/ports/caller.ts";
import { lastQuestion } from "../../rig/words/dialogue.ts";
import { similarity, wordsOf } from "../../rig/words/match.ts";

/** The caller tells the agent one thing this many times, and no more. */
export const MAX_TELLINGS = 3;
/** Loose enough for a misheard word. */
const SAME_QUESTION = 0.8;
const MIN_WORDS = 5;

export function asksTheSame(turn: string, other: string): boolean {
  const [a = [], b = []] = [turn, other].map((text) => wordsOf(lastQuestion(text)));
  // A recogniser can lose a last word, or the full stop that parts a question from the sentence before.
  return endAlike(a, b) || endAlike(a.slice(0, -1), b) || endAlike(a, b.slice(0, -1));
}

function endAlike(a: string[], b: string[]): boolean {
  const length = Math.max(MIN_WORDS, Math.min(a.length, b.length));
  // Measured in letters, because a recogniser may divide words differently: "to-day".
  const alike = (words: number) => {
    const letters = Math.max(a.slice(-words).join("").length, b.slice(-words).join("").length);
    return similarity(a.join("").slice(-letters), b.join("").slice(-letters)) >= SAME_QUESTION;
  };
  // "Could you please tell me your name" and "…your code" differ only at the very end.
  return alike(length) && alike(2);
}

export function noProgress(turn: string): GivingUp {
  const detail = `The agent made no progress: it repeated one question, asking ${quote(lastQuestion(turn))} a fourth time.`;
  return { reason: "no-progress", detail };
}
