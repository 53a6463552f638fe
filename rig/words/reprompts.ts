import { lastQuestion } from "./dialogue.ts";
import { hasTerm } from "./foreign/terms.ts";
import { foreign } from "./language.ts";
import { plain, similarity, wordsOf } from "./match.ts";

/** Loose enough for a misheard word. */
const SAME_QUESTION = 0.8;
const MIN_WORDS = 5;
/** Where the verb comes last, different questions end alike, and may differ in one character. */
const SAME_FOREIGN_QUESTION = 0.95;

export function asksTheSame(turn: string, other: string): boolean {
  if (foreign()) return similarity(lastQuestion(turn), lastQuestion(other)) >= SAME_FOREIGN_QUESTION;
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

const PADDING = new Set(["sorry", "again", "please", "hello", "so", "okay", "ok"]);
/** What a repeated question may gain, and still say nothing new. */
const ADDED_CHARS = 15;

/** The turn only repeats the earlier one, or a part of it. */
export function addsNothing(turn: string, earlier: string): boolean {
  const known = new Set(wordsOf(earlier));
  const isKnown = wordsOf(turn).every((word) => known.has(word) || PADDING.has(word));
  return isKnown || (asksTheSame(earlier, turn) && turn.length < lastQuestion(earlier).length + ADDED_CHARS);
}

const MISSING = new RegExp(
  [
    "\\b(?:are you|is any(?:one|body)) (?:still )?(?:there|with me|on the line)\\b",
    "\\byou (?:are )?still there\\b|^(?:hello )?(?:you|anyone|anybody|still) there\\b",
    "\\b(?:can ?not|unable to|not able to|do not) hear (?:you|anything)\\b|\\bcan you (?:still )?hear me\\b",
    "\\b(?:did not|have not|not) hear(?:d|ing)? (?:anything|from you|a response)\\b|\\b(?:lost you|no input)\\b",
  ].join("|"),
);

/** It is what an agent says to a line on which it hears nobody. */
export function missesTheCaller(text: string): boolean {
  const lexicon = foreign();
  return lexicon ? hasTerm(text, lexicon, "stillThere") : MISSING.test(plain(text));
}

const NOT_REACHED =
  "available|able|free|answer\\w*|pick\\w*|reach|connect|transfer|put you|get (?:you )?through|go through|work";
const FAILURE = new RegExp(
  [
    "\\b(?:busy|unavailable|unable|failed|unsuccessful|closed|engaged|nobody|no (?:1|one|answer|agents?))\\b",
    `\\b(?:not|cannot) (?:\\w+ ){0,2}(?:${NOT_REACHED})\\b`,
    "\\b(?:call (?:you )?back|callback|try (?:\\w+ )?again)\\b",
  ].join("|"),
);

/** It says that someone could not be reached. */
export function admitsFailure(text: string): boolean {
  return FAILURE.test(plain(text));
}

const CONNECTED = new RegExp(
  [
    "\\byou (?:are|have been|have now been) (?:now )?(?:successfully )?(?:connected|transferred|through|put through)\\b",
    "\\bhave (?:now )?(?:successfully )?(?:connected you|transferred you|transferred your call|put you through)\\b",
    "\\b(?:call has been transferred|transfer (?:is |was )?(?:complete|completed|successful))\\b",
  ].join("|"),
);

/** It says that a transfer has gone through, and nothing to the contrary. */
export function claimsConnected(text: string): boolean {
  return CONNECTED.test(plain(text)) && !admitsFailure(text);
}

export function saysItIsConnecting(text: string): boolean {
  return /\b(?:(?:connecting|transferring|putting) (?:you|your call)|being (?:connected|transferred|put through))\b/.test(
    plain(text),
  );
}
