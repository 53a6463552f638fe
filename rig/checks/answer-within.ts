import { isAcknowledgement, isHoldingPhrase } from "../words/dialogue.ts";
import type { Check } from "./check.ts";
import { type FindAnswer, timeAnswers } from "./reply-within.ts";
import { segmentsOf } from "./turns.ts";

export const answerWithin: Check<"answerWithin"> = ({ limitMs }, call, scope) =>
  timeAnswers(firstOfSubstance, limitMs, call, scope);

const firstOfSubstance: FindAnswer = (turns) => {
  const segments = turns.flatMap((turn) => segmentsOf(turn).map(({ text, startMs }) => ({ turn, text, startMs })));
  const worded = segments.filter(({ text }) => text.trim() !== "");
  return worded.find(({ text }, index) => {
    const [before, after] = [worded[index - 1], worded[index + 1]];
    // A pause can split a holding phrase in two, and "Okay." is no answer when more follows.
    const split =
      (before && isHoldingPhrase(`${before.text} ${text}`)) || (after && isHoldingPhrase(`${text} ${after.text}`));
    return !isHoldingPhrase(text) && !split && !(after && isAcknowledgement(text));
  });
};
