// Which facts the agent's turn calls for, and which it allows.
import { distance } from "fastest-levenshtein";
import { isEnglish } from "../../../rig/model/language.ts";
import { asksFor, freshQuestionsIn } from "../../../rig/words/asking.ts";
import { asks, lastQuestion, numbersIn, sentencesOf } from "../../../rig/words/dialogue.ts";
import { findPhrase, labelOf } from "../../../rig/words/match.ts";
import { thingsAskedIn } from "../questions.ts";
import { soundsLikeReadBack } from "../read-back.ts";
import { type Exchange, factsQuotedIn, hasValue, type Scene } from "./scene.ts";

const CLOSING =
  /\b(?:(?:any|some)thing (?:else|more|further)|(?:other|more|further) questions|else (?:can|may)|(?:be|that) (?:all|everything))\b/i;
const INVITING =
  /\b(?:how (?:can|may|could) (?:I|we) (?:help|assist)|what can (?:I|we) (?:do|help)|calling about|still there)\b/i;
/** A number this long and this near to a fact is that fact, misheard. */
const MISREAD = { digits: 4, edits: 2 };

/** It only asks whether there is more to do. */
export function offersToClose(heard: string): boolean {
  return CLOSING.test(lastQuestion(heard));
}

function toldIn(history: Exchange[]): string[] {
  return history.flatMap(({ said }) => factsQuotedIn(said));
}

/** The facts that the agent's last question asks for by name. */
export function askedFor(heard: string, { facts, language }: Scene): string[] {
  const question = lastQuestion(heard);
  if (!isEnglish(language) || offersToClose(heard) || freshQuestionsIn(question).length === 0) return [];
  return Object.keys(facts).filter((name) => asksFor(question, labelOf(name)) === "it");
}

/** A number of the caller's that the agent has read back wrongly. */
export function misread(heard: string, history: Exchange[], { facts }: Scene): string | undefined {
  if (!soundsLikeReadBack(lastQuestion(heard))) return undefined;
  const digitsOf = (name: string) => facts[name]?.value.replace(/\D/g, "") ?? "";
  const own = Object.keys(facts).map(digitsOf);
  const strangers = numbersIn(heard).filter((number) => !own.some((digits) => digits.includes(number)));
  return toldIn(history).find((name) => {
    const digits = digitsOf(name);
    return digits.length >= MISREAD.digits && strangers.some((number) => distance(number, digits) <= MISREAD.edits);
  });
}

/** A fact in the line that nobody asked for. One that the situation names is part of the request. */
export function volunteered(line: string, heard: string, history: Exchange[], scene: Scene): string | undefined {
  const { facts, situation, spoken, language } = scene;
  const known = [...toldIn(history), ...factsQuotedIn(situation)];
  const fresh = factsQuotedIn(line).filter((name) => {
    const fact = facts[name];
    return fact && !known.includes(name) && !hasValue(situation, fact) && !hasValue(heard, fact, spoken);
  });
  // Only the review can tell what was asked in another language.
  if (!isEnglish(language)) return undefined;
  const names = (text: string, name: string) => findPhrase(text, labelOf(name), { spoken }).length > 0;
  const questions = sentencesOf(heard).filter((each) => asks(each) && !INVITING.test(each) && !CLOSING.test(each));
  const unnamed = fresh.filter((name) => !questions.some((question) => names(question, name)));
  // "Where to?" names no fact, so each thing that is asked for allows one.
  const things = questions.flatMap(thingsAskedIn).filter((thing) => thing.trim() !== "").length;
  return unnamed[Math.max(0, things - (fresh.length - unnamed.length))];
}
