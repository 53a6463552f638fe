import { quote } from "../model/wording.ts";
import { UNSPACED } from "../words/count.ts";
import type { Answer } from "./prompt.ts";
import type { Matter } from "./transcript.ts";

/** A quote is no fragment if it is a whole turn or sentence, or has this many words or, in a script without spaces, letters. */
const MIN_WORDS = 4;
const MIN_UNSPACED_LETTERS = 8;
const UNSPACED_LETTER = new RegExp(`[${UNSPACED}]`, "gu");

/** The turn that has the quote, or why the quote is no support. Models miscount, so the turn that they cite only breaks a tie. */
export function turnQuoted(answer: Pick<Answer, "turn" | "quote">, { lines, speaker }: Matter): number | string {
  const words = bare(answer.quote);
  if (words === "") return "It quoted nothing.";
  const quoted = `It quoted ${quote(answer.quote, 80)}`;
  const having = lines.filter((line) => "turn" in line).filter(({ text }) => ` ${bare(text)} `.includes(` ${words} `));
  if (having.length === 0) return `${quoted}, which is in no turn.`;
  const counted = having.filter(({ background }) => !background);
  if (counted.length === 0) return `${quoted}, which is outside the part of the call that it was to judge.`;
  const own = counted.filter((line) => speaker === "either" || line.speaker === speaker);
  const line = own.find(({ turn }) => turn === answer.turn) ?? own[0];
  if (!line) return `${quoted}, which the caller said and not the agent.`;
  const length = words.split(" ").length;
  const isSentence = length > 1 && line.text.split(/(?<=[.!?])\s/).some((sentence) => bare(sentence) === words);
  const isLong = length >= (words.match(UNSPACED_LETTER) ? MIN_UNSPACED_LETTERS : MIN_WORDS);
  return isLong || isSentence || words === bare(line.text)
    ? line.turn
    : `${quoted}, which is too little to show anything.`;
}

/** Words alone, since a model tidies case and punctuation as it copies. */
export function bare(text: string): string {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/['’\p{Cf}]/gu, "")
    .replace(UNSPACED_LETTER, " $& ")
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, " ")
    .trim();
}
