// How an agent asks for a fact. The patterns read `plain` text.
import { asks, asksToRepeat, sentencesOf } from "./dialogue.ts";
import { plain, wordsOf } from "./match.ts";

const OPEN =
  /\b(?:what|which|where|who|when|how many|how much|tell me|give me|provide|enter|say|read|share|need|(?:can|could|may) i (?:please )?(?:have|get|take|grab|ask)|do you have|remind me|please)\b/;
const YES_OR_NO = /^(?:\w+ ){0,2}(?:is|was|did|would|shall|should)\b/;
const CHECKING =
  /\b(?:(?:confirm|verify)(?! (?:your identity|who|it is you|it s you))|double check|make sure|be sure|spell(?:ing|ed)?|slowly|digit by digit|at a time|keypad|last \d|rest of|remaining)\b/;
const ANOTHER =
  /\b(?:new|other|another|different|correct|(?<!^|all )right|updated|2nd|alternative|alternate|instead|else|return)\b/;
const REFUSED =
  /\b(?:not (?:\w+ ){0,3}(?:match|matching|valid|right|correct|find|found|recogni[sz]ed?|work|locate|seeing|see|go through|get|got|sure|clear|complete)|no (?:match|record|such)|wrong|incorrect|invalid|unable to|expired|too (?:short|long)|only (?:got|heard|caught|have)|need all|missed|misheard|cut out|broke up|breaking up|cutting out|trouble|noisy|noise)\b/;
const CORRECTS = /\b(?:wrong|not right|not correct|i meant|actually|change|mistake)\b/;
const READS_BACK = /\d ?\d|\b(?:right|correct|did you say|was that|is that)\b/;
/** Words before a fact's name that leave it the same fact: "your six digit code", but not "your zip code". */
const SAME_THING = /^(?:your|the|that|a|which|what|s|is|digit|full|exact|complete|whole|me|and)$/;
/** A question this short needs no verb: "Your account number?" */
const BARE_WORDS = 5;

/** The questions that want an answer afresh: not a yes or no, a check on an earlier answer, or another of its kind. */
export function freshQuestionsIn(text: string): string[] {
  return sentencesOf(text).filter((sentence) => {
    const words = plain(sentence);
    return (
      asks(sentence) && !CHECKING.test(words) && !ANOTHER.test(words) && (OPEN.test(words) || !YES_OR_NO.test(words))
    );
  });
}

/** Whether the question asks for the thing of this name, or for something with that in its name. */
export function asksFor(question: string, label: string): "it" | "alike" | undefined {
  const name = new RegExp(`(?:^|(\\S+) )${label}\\b(?! (?:of|on)\\b)`);
  const isBare = wordsOf(question).length <= BARE_WORDS;
  for (const words of question.split(/[,;:—]/).map(plain)) {
    const named = name.exec(words);
    if (named && (isBare || OPEN.test(words.slice(0, named.index + named[0].length))))
      return SAME_THING.test(named[1] ?? "your") ? "it" : "alike";
  }
  return undefined;
}

/** It asks for a place or a thing, and not a time or a reason. */
export function asksWhich(question: string): boolean {
  const words = plain(question);
  return OPEN.test(words) && !/\b(?:when|what (?:time|day|date)|how|why)\b/.test(words);
}

/** It says that an answer was not heard, or was not accepted. */
export function turnsDown(text: string): boolean {
  return asksToRepeat(text) || REFUSED.test(plain(text));
}

/** The reply takes back something that was said before. */
export function takesBack(reply: string, question: string): boolean {
  return CORRECTS.test(plain(reply)) || (/^(?:\w+ ){0,3}no\b/.test(plain(reply)) && READS_BACK.test(plain(question)));
}
