import { endsWithQuestion, lastQuestion } from "../../rig/words/dialogue.ts";

/** These only go on with the question before: "Anything else? Or are we done?" */
const AFTERTHOUGHT = /^(?:or|for example|for instance|like|such as|maybe|perhaps)\b/i;
const CLAUSE_BREAK = /(?<=[,;:—–])(?!\d)|(?<= - )/;

/** Where to look for what the agent wants, best first. */
export function readingsOf(turn: string): string[] {
  const question = lastQuestion(turn);
  const before = AFTERTHOUGHT.test(question) ? questionBefore(turn) : [];
  return [withoutLeadIn(question), question, ...before];
}

/** Each thing that the turn ends by asking for: "Your name? And what is your code and your town?" has three. */
export function thingsAskedIn(turn: string): string[] {
  return [...questionBefore(turn), lastQuestion(turn)].flatMap((question) => withoutLeadIn(question).split(/,| and /i));
}

/** "Thanks for the code, and what is your name?" asks for no code. */
function withoutLeadIn(question: string): string {
  const clauses = question.split(CLAUSE_BREAK);
  const first = clauses.findIndex((clause) => endsWithQuestion(clause.replaceAll("?", "")));
  return clauses.slice(Math.max(0, first)).join("");
}

function questionBefore(turn: string): string[] {
  const before = turn.slice(0, Math.max(0, turn.lastIndexOf(lastQuestion(turn))));
  return endsWithQuestion(before) ? [lastQuestion(before)] : [];
}
