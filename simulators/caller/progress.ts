import { quote } from "../../rig/model/wording.ts";
import type { GivingUp } from "../../rig/ports/caller.ts";
import { lastQuestion } from "../../rig/words/dialogue.ts";

/** The caller tells the agent one thing this many times, and no more. */
export const MAX_TELLINGS = 3;

export function noProgress(turn: string): GivingUp {
  const detail = `The agent made no progress: it repeated one question, asking ${quote(lastQuestion(turn))} a fourth time.`;
  return { reason: "no-progress", detail };
}
