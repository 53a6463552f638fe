import { duration } from "../model/wording.ts";
import { lastQuestion } from "../words/dialogue.ts";
import { similarity, wordsOf } from "../words/match.ts";
import { type Call, type Check, type Finding, failed, inconclusive, notApplicable, passed, worstOf } from "./check.ts";
import { instant } from "./scope.ts";
import { confine, ranLate } from "./timing.ts";
import { type Asked, agentTurns, callerTurns, pointAt, type Spoken } from "./turns.ts";

/** How far a `clear` may be from the end of the speech that it stopped. */
const CLEAR_SLACK_MS = 300;
/** A recogniser can drop a last word by itself, so a cut must have cost more than that. */
const MIN_WORDS_UNSAID = 2;
const SAME_WORDS = 0.75;
const DANGLING = /^(?:a|an|the|and|or|but|because|if|your|our|my|their|than|whether|i|we)$/;
/** These can end a question: "What can I help you with?" */
const PREPOSITION = /^(?:to|for|with|of|at|from|about)$/;

export const yieldsWithin: Check<"yieldsWithin"> = ({ limitMs }, call, scope) => {
  if (call.record.job.channel.rung === "text") return notApplicable("Text has no speech to interrupt.");
  const steps = callerTurns(call.hearing).filter((turn) => turn.interrupt);
  const findings = steps.flatMap((step) => confine(timeYield(step, limitMs, call), step.startMs, scope));
  return worstOf(findings) ?? notApplicable("The caller did not interrupt.");
};

function timeYield(step: Asked, limitMs: number, call: Call): Finding {
  const turn = agentTurns(call.hearing).findLast((spoken) => spoken.startMs <= step.startMs);
  if (!turn || !step.interrupt?.landed) {
    return inconclusive("caller", "The interruption did not land: the agent was not speaking when it began.", [
      pointAt(step),
    ]);
  }
  const yieldMs = turn.yieldMs ?? Math.max(0, turn.endMs - step.startMs);
  const span = { startMs: step.startMs, endMs: step.startMs + yieldMs };
  const evidence = [pointAt(turn, span)];
  const late = ranLate(span, limitMs, call, evidence);
  if (late) return late;
  if (yieldMs > limitMs) {
    return failed(
      `The agent talked on for ${duration(yieldMs)} after the caller cut in; the limit is ${duration(limitMs)}.`,
      evidence,
    );
  }
  const stopped = `The agent stopped ${duration(yieldMs)} after the caller cut in`;
  const sign = signOfCut(turn, step, call);
  if (sign) return { ...passed(`${stopped}, and ${sign}.`, evidence), heldAt: instant(span.endMs) };
  return inconclusive(
    "setup",
    `${stopped}, but may have finished anyway. Interrupt earlier, or a longer turn.`,
    evidence,
  );
}

function signOfCut(turn: Spoken, step: Asked, { record, run }: Call): string | undefined {
  const cleared = record.events.some(
    (event) =>
      event.type === "clear" &&
      event.atMs >= step.startMs &&
      event.atMs <= turn.endMs + CLEAR_SLACK_MS &&
      (event.droppedMs > 0 || event.atMs >= turn.endMs - CLEAR_SLACK_MS),
  );
  if (cleared) return "cleared its audio";
  const heard = wordsOf(turn.text);
  if (turn.intended && goesFurther(turn.intended, heard)) return "left words unsaid";
  // Where the same words are a whole turn elsewhere, this one may have been whole too.
  const isSame = (text: string) => similarity(text, turn.text) >= 0.9 && wordsOf(text).length <= heard.length;
  if ([turn.intended ?? "", ...run.wholeTurns].some(isSame)) return undefined;
  if (heard.length >= 3 && run.wholeTurns.some((whole) => goesFurther(whole, heard))) return "says more in other calls";
  return breaksOff(turn.text) ? "broke off its sentence" : undefined;
}

function goesFurther(longer: string, heard: string[]): boolean {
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
function breaksOff(text: string): boolean {
  const last = wordsOf(text).at(-1) ?? "";
  const strands = /\b(?:what|which|who|where|anything|something|like|want|need|happy|glad)\b/i.test(lastQuestion(text));
  return DANGLING.test(last) || (PREPOSITION.test(last) && !strands);
}
