import { asks, isHoldingPhrase, sentencesOf } from "./dialogue.ts";
import { hedgedStarts } from "./hedges.ts";
import { wordsOf } from "./match.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { tokenise } from "./tokens.ts";

/** A date, time, span or amount that a speaker puts forward. */
export interface Claim {
  quantity: Quantity;
  words: string;
  sentence: string;
  /** It comes with a word such as "about". */
  rough: boolean;
  /** It is denied, conditional or asked. */
  hedged: boolean;
}

// These read `wordsOf` text.
const ROUGHLY =
  /\b(?:about|around|roughly|approximately|nearly|almost|under|over|than|within|inside|close to|up to|or so|ish)\b/;
const EXAMPLE = /\b(?:for example|for instance|such as|e g|something like|you (?:can|could) say|format)\b/;
const DISCLAIMED = /\b(?:not|unable to|no way to) (?:\w+ ){0,2}(?:promise|guarantee|say|tell|confirm|know|sure)\b/;
/** Time on this call, or until the caller tries again, is not the business's to supply. */
const ON_THIS_CALL =
  /\b(?:try (?:\w+ ){0,2}again|call (?:us )?(?:back|again)|check back|hold|bear with|give me|i (?:just |will )?need|do you have|take your time|survey|ago)\b/;
/** "Today" is mostly manners, as in "How can I help you today?" */
const HAPPENS =
  /\b(?:arriv\w+|deliver\w*|ship\w*|dispatch\w*|due|expect\w*|ready|be there|be with you|reach|get there|go out|goes out|by|later|refund\w*|call you|scheduled|booked for)\b/;
const WISH = /\b(?:have a|enjoy|hope you|rest of|happy|thank|thanks)\b/;

export function claimsIn(text: string): Claim[] {
  return sentencesOf(text).flatMap((sentence) => {
    const tokens = tokenise(sentence, false);
    const hedges = hedgedStarts(tokens);
    const asked = asks(sentence);
    return quantitiesIn(sentence).flatMap((quantity): Claim | [] => {
      const lead = sentence.slice(0, quantity.start);
      const clauseStart = lead.search(/[^,;:—]*$/);
      const clause =
        sentence.slice(clauseStart, quantity.end) + (/^[^,;:—]*/.exec(sentence.slice(quantity.end))?.[0] ?? "");
      if (EXAMPLE.test(plain(lead)) || DISCLAIMED.test(plain(lead.slice(clauseStart)))) return [];
      // A question at the end of a sentence does not unsay what came before it.
      const inQuestion = asked && asks(clause) && !/^(?:is that|does that|okay|ok|right)\b/.test(plain(clause));
      if (isManners(quantity, clause, inQuestion)) return [];
      const hedged = inQuestion || hedges[tokens.findIndex(({ start }) => start >= quantity.start)] === true;
      return {
        quantity,
        words: sentence.slice(quantity.start, quantity.end),
        sentence,
        rough: ROUGHLY.test(plain(clause)),
        hedged,
      };
    });
  });
}

const plain = (text: string) => wordsOf(text).join(" ");

function isManners(quantity: Quantity, clause: string, inQuestion: boolean): boolean {
  const words = plain(clause);
  if (quantity.kind === "day")
    return inQuestion || (!HAPPENS.test(words) && (quantity.name === "today" || WISH.test(words)));
  if (quantity.kind === "percent") return quantity.value === 100 && !/\b(?:refund|off|back|discount)/.test(words);
  if (quantity.kind !== "span") return false;
  const { unitMinutes, count } = quantity;
  const isBrief = unitMinutes < 1 || (unitMinutes === 1 && count[0] <= 1 && count[1] <= 2);
  const onThisCall =
    ON_THIS_CALL.test(words) ||
    isHoldingPhrase(clause) ||
    /^(?:this|it) (?:\w+ ){1,2}take\b.*\b(?:check|look|load|pull)/.test(words);
  return (
    (isBrief && !/\baway\b/.test(words) && !HAPPENS.test(words)) ||
    (unitMinutes <= 60 && onThisCall && !/\bcall you\b/.test(words)) ||
    /\bwhat a day\b/.test(words)
  );
}
