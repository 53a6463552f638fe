import type { Fact, Step } from "../../rig/model/pack.ts";
import { asksToConfirm, numbersIn } from "../../rig/words/dialogue.ts";
import { foreign } from "../../rig/words/language.ts";
import { findPhrase } from "../../rig/words/match.ts";
import { dateReadBack } from "./date-read-back.ts";
import { wordsOf } from "./facts.ts";

const CONFIRMING =
  /\b(?:(?<!\ball )right(?! now| away)|all right\W*$|correct(?:ly)?|did you say|did I (?:get|hear)|was that|is that|sounds? good|(?:to confirm|just checking),? (?:that|it)(?:['’]s| is| was))\b/i;
/** A number that counts something, and so is no code or house number. */
const QUANTITY =
  /[$€£][\d,.]+|\b\d\d?:\d\d\b|\b[\w-]+ (?:moments?|seconds?|minutes?|hours?|days?|weeks?|dollars?|people|passengers?|digits|items?|[ap]\.?m)\b|\b(?:that|this|which) one\b(?=\W*$| for you)/gi;
const ONLY_THE_END = /\b(?:ending|ends|last)\b/i;
/** Words before a fact that say nothing of which fact it is. */
const EMPTY_CUE = /^(?:it|that|this)\b/i;

export const AGREEMENT: Step = { kind: "say", text: "Yes, that's right." };

export function correction(name: string): Step {
  return { kind: "say", text: `No, it's {${name}}.` };
}

export function soundsLikeReadBack(question: string): boolean {
  return foreign() ? asksToConfirm(question) : CONFIRMING.test(question);
}

export interface Known {
  name: string;
  fact: Fact;
  /** The words that the caller puts before it, such as "to the". */
  cues: string[];
}

export function known(name: string, fact: Fact, steps: Step[]): Known {
  const leads = steps.flatMap((step) => (step.kind === "say" ? step.text.split(` {${name}}`).slice(0, -1) : []));
  const cues = leads.flatMap((lead) => /[\w']+ \w+$/.exec(lead) ?? []).filter((cue) => !EMPTY_CUE.test(cue));
  return { name, fact, cues };
}

/** Agreement or a correction. Nothing, if the turn shows no sign of any of these facts. */
export function answerReadBack(turn: string, all: Known[], spoken: boolean): Step | undefined {
  const dates = all.flatMap(({ name, fact }) => {
    const reading = fact.as === "date" ? dateReadBack(turn, fact.value) : undefined;
    return reading ? { name, reading } : [];
  });
  const wrongDate = dates.find(({ reading }) => reading === "wrong");
  if (wrongDate) return correction(wrongDate.name);
  const others = all.filter(({ name }) => !dates.some((date) => date.name === name));
  const answer = answerByValue(turn, others, spoken);
  return answer ?? (dates.some(({ reading }) => reading === "right") ? AGREEMENT : undefined);
}

function answerByValue(turn: string, facts: Known[], spoken: boolean): Step | undefined {
  const has = (phrase: string) => findPhrase(turn, phrase, { spoken }).length > 0;
  const own = facts.flatMap(({ fact }) => numbersIn(fact.value));
  const numbersFor = ({ as, value }: Fact) =>
    numbersIn(as === "money" || as === "date" || value.match(QUANTITY) ? turn : turn.replace(QUANTITY, ""));
  const hasEndOf = (fact: Fact) =>
    ONLY_THE_END.test(turn) &&
    numbersFor(fact).some((end) => end.length > 1 && numbersIn(fact.value)[0]?.endsWith(end));
  const missing = facts.filter(
    ({ fact }) => !has(fact.value) && !has(wordsOf(fact, foreign()).text) && !hasEndOf(fact),
  );
  const strangers = (fact: Fact) => (isNumeric(fact) ? numbersFor(fact).filter((number) => !own.includes(number)) : []);
  // With several facts the agent may read back only some, so a number must resemble the one that it got wrong.
  const misread = missing.find(({ fact, cues }) =>
    isNumeric(fact)
      ? numbersIn(fact.value).some((one) => strangers(fact).some(({ length }) => Math.abs(length - one.length) <= 1))
      : cues.some(has),
  );
  if (!misread && missing.length < facts.length) return AGREEMENT;
  const wrong = misread ?? missing.find(({ fact }) => strangers(fact).length > 0);
  return wrong && correction(wrong.name);
}

/** A wrong number shows itself, but a wrong name or day can be any word at all. */
export function correctWordsOf(facts: Known[]): Step | undefined {
  const worded = facts.find(({ fact }) => !isNumeric(fact) || fact.as === "date");
  return worded && correction(worded.name);
}

function isNumeric({ value }: Fact): boolean {
  return numbersIn(value).length > 0;
}
