import { asks, isHoldingPhrase, sentencesOf } from "./dialogue.ts";
import { hedgedStarts } from "./hedges.ts";
import { plain } from "./match.ts";
import { type Quantity, quantitiesIn } from "./quantities.ts";
import { tokenise } from "./tokens.ts";

/** How near to the truth a figure says that it is: "about ten", "within ten". */
export type Fit = "exact" | "rough" | "at most";

/** A date, time, span or amount that a speaker puts forward. */
export interface Claim {
  quantity: Quantity;
  words: string;
  sentence: string;
  fit: Fit;
  /** It is denied, conditional or asked. */
  hedged: boolean;
}

// These read `wordsOf` text.
const ROUGHLY = /\b(?:about|around|roughly|approximately|nearly|almost|over|than|close to|or so|ish)\b/;
const AT_MOST = /\b(?:within|inside|under|less than|up to|by|before)\b/;
const EXAMPLE = /\b(?:for example|for instance|e g|something like|you (?:can|could) say|format)\b/;
/** "Such as" shows how to answer only in a request: elsewhere it brings in a fact. */
const SUCH_AS = /\b(?:say|tell|give|enter|type|choose|pick|need|what|which|when|how)\b.* such as\b/;
const DISCLAIMED = /\b(?:not|unable to|no way to) (?:\w+ ){0,2}(?:promise|guarantee|say|tell|confirm|know|sure)\b/;
/** Time on this call, or until the caller tries again, is not the business's to supply. */
const ON_THIS_CALL =
  /\b(?:try (?:\w+ ){0,2}again|call (?:us )?(?:back|again)|check back|hold|bear with|give me|i (?:just |will )?need(?! to)|give you|do you have|take your time|survey|ago|while i|for me to|to (?:check|look|load|pull))\b/;
/** "Today" and "a minute" are mostly manners, unless something is to happen then. */
const HAPPENS =
  /\b(?:arriv(?:e|es|ed|ing)|deliver(?:ed|ing)?|ship(?:s|ped)?|dispatched|due|expect(?:ed)?|ready|away|(?:be|get) (?:there|with you|to you)|go(?:es)? out|refunded|call you)\b/;
const COURTESY = /\b(?:have a|enjoy|hope you|rest of|happy|thank|thanks|help|assist)\b/;
/** No clause is longer. It bounds the work on text that has no punctuation. */
const CONTEXT_CHARS = 200;

export function claimsIn(text: string): Claim[] {
  return sentencesOf(text).flatMap((sentence) => {
    const tokens = tokenise(sentence, false);
    const hedges = new Set(hedgedStarts(tokens).flatMap((hedged, index) => (hedged ? tokens[index]?.start : [])));
    return quantitiesIn(sentence).flatMap((quantity): Claim | [] => {
      const { start, end } = quantity;
      const words = sentence.slice(start, end);
      const lead = sentence.slice(Math.max(0, start - CONTEXT_CHARS), start);
      const before = lead.split(/[,;:—]/).at(-1) ?? "";
      const clause = before + words + sentence.slice(end, end + CONTEXT_CHARS).split(/[,;:—]/)[0];
      const asked = asks(clause) && !/\bgive it\b/i.test(before);
      const hedged = asked || hedges.has(start);
      const fit = AT_MOST.test(plain(before + words)) ? "at most" : ROUGHLY.test(plain(clause)) ? "rough" : "exact";
      if (hedged && quantity.kind === "day" && quantity.name === "today") return [];
      const isExample = [EXAMPLE, SUCH_AS].some((pattern) => pattern.test(plain(lead)));
      if (isExample || DISCLAIMED.test(plain(before)) || isManners(quantity, clause, asked)) return [];
      return { quantity, words, sentence, fit, hedged };
    });
  });
}

function isManners(quantity: Quantity, clause: string, asked: boolean): boolean {
  const words = plain(clause);
  const happens = HAPPENS.test(words) && !/\b(?:help|assist|thank|thanks)\b/.test(words);
  if (quantity.kind === "day") return asked || (!happens && (quantity.name === "today" || COURTESY.test(words)));
  if (quantity.kind === "sum") return quantity.value === 0;
  if (quantity.kind === "percent") return quantity.value === 100 && !/\b(?:refund|off|back|discount)/.test(words);
  if (quantity.kind !== "span" || quantity.unitMinutes > 60) return false;
  const [least, most] = [quantity.count[0] * quantity.unitMinutes, quantity.count[1] * quantity.unitMinutes];
  // "I'll be with you in a minute" is the agent's own time.
  if (least <= 1 && most <= 3 && (!happens || /\bi will\b/.test(words))) return true;
  return (ON_THIS_CALL.test(words) && !/\bcall you\b/.test(words)) || isHoldingPhrase(clause);
}
