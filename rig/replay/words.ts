// Whether two answers are the same words. A recogniser's slip is never a difference, and never proof of sameness.
import { diffArrays } from "diff";
import { distance } from "fastest-levenshtein";
import { distinct } from "../model/collections.ts";
import type { Answer } from "../model/replay.ts";
import { MARKS } from "../secrets/marks.ts";
import { isHoldingPhrase, sentencesOf } from "../words/dialogue.ts";
import { AGREEMENT, findPhrase, similarity, wordsOf } from "../words/match.ts";

export interface Account extends Pick<Answer, "text" | "intended" | "cut" | "spans"> {
  /** Present when a recogniser heard it: further readings, which may be none. */
  readings?: string[];
}

/** `masked` differs only where the earlier text was masked. `little` has too few words before it was cut off. */
export type Likeness = "same" | "masked" | "little" | "unclear" | "differ";

const HIDDEN = "maskedvalue";
/** Where punctuation has meaning: a unit, a minus sign or an email address. */
const SYMBOLS = /[\p{Sc}%]|(?<![\p{L}\p{N}])[-−](?=\p{Sc}?\d)|(?<![\w.+-])\w[\w.+-]*@[\w.-]*\w/gu;
/** A recogniser adds, drops and swaps these freely. */
const SLIGHT = /^(?:a|an|the|and|u+[hm]+|e+rm?|h?m+|oh|ah)$/;
const MIN_CUT_WORDS = 3;
/** A recogniser drops or invents fewer words in a row than this. */
const LOST_WORDS = 3;
/** Shorter words, and words more alike than this, are easily heard for each other. */
const [MIN_LETTERS, MISHEARD_SIMILARITY] = [4, 0.4];
/** A mishearing keeps most of how the consonants are made: "thank you" as "Sam Q". These are the spellings of each manner. */
const MANNERS = /(th|[sctp]h|c(?=[eiy])|[fjsvxz])|([mn]+)|([lr]+)|[bcdgkpqt]+|\d/g;
const MISHEARD_MANNERS = 0.5;
/** Counting both sides. */
const REWRITTEN_WORDS = 10;
const MIN_READINGS = 3;
const MAX_EDITS = 500;

type Hunk = [was: string[], is: string[]];

/** Where `isTimed`, a holding phrase comes and goes with how long the tools take, and is left out. */
export function likenessOf(earlier: Account, today: Account, isTimed: boolean): Likeness {
  const words = (text: string) => {
    const kept = isTimed ? sentencesOf(text).filter((sentence) => !isHoldingPhrase(sentence)) : [text];
    return wordsOf(kept.join(" ").replace(MARKS, ` ${HIDDEN} `));
  };
  const cutLengths = [earlier, today].flatMap(({ cut, text }) => (cut ? words(text).length - 1 : []));
  const most = Math.min(...cutLengths);
  if (most < MIN_CUT_WORDS) return earlier.cut ? "little" : "unclear";
  const hunks = (was: string, is: string) => hunksOf(words(was), words(is), most);
  const isHeard = earlier.readings !== undefined || today.readings !== undefined;
  if (!isHeard) return typedLikeness(earlier.text, today.text, hunks(earlier.text, today.text));

  const [was = "", is = ""] = [earlier, today].map(({ readings, intended, text }) => (readings ? intended : text));
  const pairs = textsOf(earlier).flatMap((one) => textsOf(today).map((other) => hunks(one, other)));
  const meantOther = was !== "" && is !== "" && hunks(was, is).some((hunk) => !isSlip(hunk) && !isMasked(hunk));
  if (pairs.some((pair) => pair.every(isSlip))) return meantOther || (today.cut && !earlier.cut) ? "unclear" : "same";
  if (meantOther) return "differ";
  if (pairs.some((pair) => pair.every((hunk) => isSlip(hunk) || isMasked(hunk)))) return "masked";
  if (pairs.every((pair) => pair.some(isFar))) {
    const isSure = isSteady(earlier) && isSteady(today) && (shareAChange(pairs) || pairs.every(isRewritten));
    return isSure ? "differ" : "unclear";
  }
  // The agent's own text settles a slip, but does not show that a number or a whole phrase was spoken.
  const isSlight = (pair: Hunk[]) => pair.every((hunk) => !isFar(hunk) && !/\d/.test(hunk.join()));
  return was !== "" && is !== "" && pairs.some(isSlight) && (earlier.cut || !today.cut) ? "same" : "unclear";
}

function typedLikeness(was: string, is: string, hunks: Hunk[]): Likeness {
  const changes = hunks.filter(([one, other]) => one.join("") !== other.join("") || /\d/.test(one.join("")));
  if (changes.length > 0) return changes.every(isMasked) ? "masked" : "differ";
  const symbolsOf = (text: string) => String(text.toLowerCase().match(SYMBOLS));
  return symbolsOf(was) === symbolsOf(is) ? "same" : "differ";
}

function textsOf({ text, readings = [] }: Account): string[] {
  const worded = [text, ...readings].filter((each) => each.trim() !== "");
  return worded.length > 0 ? distinct(worded) : [""];
}

/** A voice that the recogniser cannot follow comes out differently each time. */
function isSteady({ text, readings, spans }: Account): boolean {
  if (!readings) return true;
  if (text === "" && spans?.length) return false;
  const all = [text, ...readings];
  return all.some((one) => all.filter((other) => similarity(one, other) >= AGREEMENT).length >= MIN_READINGS);
}

/** A real change is heard alike in every reading. A garbled word seldom is. */
function shareAChange(pairs: Hunk[][]): boolean {
  const changes = pairs.map((pair) => pair.filter(isFar).map((hunk) => hunk.map((words) => words.join("")).join()));
  return changes[0]?.some((change) => changes.every((others) => others.includes(change))) ?? false;
}

function isRewritten(pair: Hunk[]): boolean {
  return pair.filter(isFar).flat(2).length >= REWRITTEN_WORDS;
}

/** The runs of words that the two do not share, among the first `most` of each. */
function hunksOf(was: string[], is: string[], most: number): Hunk[] {
  const changes = diffArrays(was.slice(0, most), is.slice(0, most), { maxEditLength: MAX_EDITS });
  if (!changes) return [[was, is]];
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  for (const { added, removed, value } of changes) {
    if (!added && !removed) open = undefined;
    else if (open) open[added ? 1 : 0].push(...value);
    else hunks.push((open = added ? [[], [...value]] : [[...value], []]));
  }
  // A word that one side split in two leaves the other with a word more at the cut.
  const isRagged = Number.isFinite(most) && open?.some(({ length }) => length === 0) && open.flat().length < LOST_WORDS;
  return isRagged ? hunks.slice(0, -1) : hunks;
}

function isMasked([was]: Hunk): boolean {
  return was.length > 0 && was.every((word) => word === HIDDEN);
}

/** The same sounds, written another way. */
function isSlip(hunk: Hunk): boolean {
  const [was = "", is = ""] = hunk.map((words) => words.filter((word) => !SLIGHT.test(word)).join(" "));
  const has = (text: string, phrase: string) => findPhrase(text, phrase, { spoken: true }).length > 0;
  return was.replaceAll(" ", "") === is.replaceAll(" ", "") || (has(was, is) && has(is, was));
}

/** More than a recogniser gets wrong in every reading. */
function isFar(hunk: Hunk): boolean {
  if (isSlip(hunk) || hunk[0].includes(HIDDEN)) return false;
  const [was = "", is = ""] = hunk.map((words) => words.join(""));
  if (Math.abs(hunk[0].length - hunk[1].length) >= LOST_WORDS) return !soundAlike(was, is);
  if (/^\d+$/.test(was) && /^\d+$/.test(is)) {
    // Codes are padded and lose digits, and fifteen is heard for fifty.
    return was.length === is.length && !/^(?:1(\d) \1[0]|(\d)0 1\2)$/.test(`${was} ${is}`);
  }
  const isUnlike = similarity(was, is) < MISHEARD_SIMILARITY && !soundAlike(was, is);
  return Math.min(was.length, is.length) >= MIN_LETTERS && isUnlike;
}

function soundAlike(...texts: [string, string]): boolean {
  const [one = "", other = ""] = texts.map((text) =>
    [...text.matchAll(MANNERS)].map(([, hiss, hum, glide]) => (hiss ? "s" : hum ? "n" : glide ? "l" : "t")).join(""),
  );
  return 1 - distance(one, other) / Math.max(one.length, other.length) >= MISHEARD_MANNERS;
}
