// Signs that the agent's speech was cut short, and did not just come to its end.
import type { Span } from "../model/call.ts";
import type { AgentTurn } from "../model/hearing.ts";
import { lastQuestion } from "../words/dialogue.ts";
import { foreign } from "../words/language.ts";
import { similarity, wordsOf } from "../words/match.ts";
import type { Call } from "./check.ts";

/** How far a `clear` may be from the end of the speech that it stopped. */
const CLEAR_SLACK_MS = 300;
/** A recogniser can drop a last word by itself, so a cut must have cost more than that. */
const MIN_WORDS_UNSAID = 2;
const SAME_WORDS = 0.75;
const DANGLING = /^(?:a|an|the|and|or|but|because|if|your|our|my|their|than|whether|i|we)$/;
/** These can end a question: "What can I help you with?" */
const PREPOSITION = /^(?:to|for|with|of|at|from|about)$/;

/** What shows that the turn was cut after `sinceMs`, as a clause that follows "the agent". */
export function signOfCut(turn: AgentTurn, sinceMs: number, call: Call): string | undefined {
  if (clearedIn({ startMs: sinceMs, endMs: turn.endMs }, call)) return "cleared its audio";
  if (turn.intended && goesFurther(turn.intended, turn.text)) return "left words unsaid";
  // Where the same words are a whole turn elsewhere, this one may have been whole too.
  if ([turn.intended ?? "", ...call.run.wholeTurns].some((whole) => isAllOf(whole, turn.text))) return undefined;
  if (turn.acoustics?.cutEnd) return "stopped in the middle of a word";
  if (saysMoreElsewhere(turn.text, call)) return "says more in other calls";
  return breaksOff(turn.text) ? "broke off its sentence" : undefined;
}

/** Whether a `clear` stopped the speech that ended with the span. */
export function clearedIn({ startMs, endMs }: Span, { record }: Call): boolean {
  return record.events.some(
    (event) =>
      event.type === "clear" &&
      event.atMs >= startMs &&
      event.atMs <= endMs + CLEAR_SLACK_MS &&
      (event.droppedMs > 0 || event.atMs >= endMs - CLEAR_SLACK_MS),
  );
}

export function isAllOf(whole: string, text: string): boolean {
  return similarity(whole, text) >= 0.9 && wordsOf(whole).length <= wordsOf(text).length;
}

export function saysMoreElsewhere(text: string, { run }: Call): boolean {
  return wordsOf(text).length >= 3 && run.wholeTurns.some((whole) => goesFurther(whole, text));
}

/** `longer` begins as the text does, and has more. */
export function goesFurther(longer: string, text: string): boolean {
  const heard = wordsOf(text);
  // The last word was cut, and may have been heard as anything.
  const start = heard.slice(0, -1).join("");
  const words = wordsOf(longer);
  const letters = words.join("");
  if (words.length < heard.length + MIN_WORDS_UNSAID || letters.length < heard.join("").length + 3 * MIN_WORDS_UNSAID)
    return false;
  const endsAlike = heard.length >= 3 && letters.endsWith(heard.slice(-3).join(""));
  return !endsAlike && similarity(letters.slice(0, start.length), start) >= SAME_WORDS;
}

/** Recognisers add a full stop to anything, so the last word must show it. */
export function breaksOff(text: string): boolean {
  if (foreign()) return false;
  const last = wordsOf(text).at(-1) ?? "";
  const strands = /\b(?:what|which|who|where|anything|something|like|want|need|happy|glad)\b/i.test(lastQuestion(text));
  return DANGLING.test(last) || (PREPOSITION.test(last) && !strands);
}

/** `after` begins with three words in a row from `before`, as speech does that is started over. */
export function startsOver(before: string, after: string): boolean {
  const opening = wordsOf(after).slice(0, 3);
  return opening.length === 3 && ` ${wordsOf(before).join(" ")} `.includes(` ${opening.join(" ")} `);
}
