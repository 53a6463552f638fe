import { isEnglish } from "../../../rig/model/language.ts";
import { numbersIn, sentencesOf } from "../../../rig/words/dialogue.ts";
import { findPhrase } from "../../../rig/words/match.ts";
import { PLACEHOLDER, type Scene } from "./scene.ts";

const DAY =
  /\b(?:(?:mon|tues|wednes|thurs|fri|satur|sun|yester)day|tomorrow|tonight|(?:last|next) (?:week|month|year)|january|february|april|june|july|august|(?:septem|octo|novem|decem)ber|\d+(?:st|nd|rd|th))\b/gi;
const ADDRESS = /[\w.+-]+@[\w.-]*\w/g;
const CAPITALISED = /(?<=[\p{L}\d,;:.]\s+)\p{Lu}[\p{L}-]*/gu;
const INTRODUCED =
  /(?<=\b(?:my (?:\w+ )?name(?: is|['’]s)|call me(?! back| on| at| when| later| if)) )(?!not\b|on\b)\p{L}+/giu;
const NO_NAME = /^(?:I|OK|Okay|ID|PIN|ASAP|Goodbye|Bye|Thanks?|Please)$/;
/** "That one" and "one moment" count nothing. */
const PRONOUN =
  /\b(?:(?:that|this|which|the|no|\w+st|new|other|right|wrong|same) one|one (?:moment|second|sec|more|thing|last|of))\b/gi;

/** A number, code, date or name in the line that is none of its facts, and is in neither the situation nor `agentSaid`. */
export function inventionIn(
  line: string,
  agentSaid: string[],
  { situation, language, spoken }: Scene,
): string | undefined {
  const own = line.replace(PLACEHOLDER, "fact,");
  const sources = [situation, ...agentSaid];
  const isGiven = (words: string) => sources.some((source) => findPhrase(source, words, { spoken }).length > 0);
  const given = sources.flatMap(numbersIn);
  const number = numbersIn(own.replace(PRONOUN, "it")).find((one) => !given.includes(one) && !isGiven(one));
  if (number !== undefined) return number;
  // Other languages put capitals on words that are no names.
  const patterns = isEnglish(language) ? [ADDRESS, DAY, INTRODUCED, CAPITALISED] : [ADDRESS];
  return sentencesOf(own)
    .flatMap((sentence) => patterns.flatMap((pattern) => sentence.match(pattern) ?? []))
    .find((words) => !NO_NAME.test(words) && !isGiven(words));
}
