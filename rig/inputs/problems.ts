import { distance } from "fastest-levenshtein";
import { RigError } from "../model/errors.ts";
import { count, list, quote } from "../model/wording.ts";

/** Something wrong in a file that a user wrote. Lines and columns count from 1. */
export interface Problem {
  file: string;
  line: number;
  column: number;
  cause: string;
  cure: string;
}

export type Fault = Pick<Problem, "cause" | "cure">;

/** Looking for more stops here. */
export const MAX_PROBLEMS = 100;
const MAX_LISTED_CHOICES = 24;
const MAX_NAME_CHARS = 80;

/** Everything that is wrong with a pack or an agent file. */
export class InputError extends RigError {
  readonly problems: Problem[];

  constructor(found: Problem[]) {
    const problems = inFileOrder(found);
    const heading = problems.length > 1 ? [`${count(problems.length, "problem")}:`] : [];
    super({ code: "bad-input", message: [...heading, ...problems.map(formatProblem)].join("\n") });
    this.problems = problems;
  }
}

export function formatProblem({ file, line, column, cause, cure }: Problem): string {
  return `${printable(file)}:${line}:${column}: ${printable(cause)}\n  ${printable(cure)}`;
}

/** Sorted, and without the repeats that an alias causes. */
export function inFileOrder(problems: Problem[]): Problem[] {
  const distinct = new Map(problems.map((problem) => [formatProblem(problem), problem]));
  return [...distinct.values()]
    .sort((a, b) => a.line - b.line || a.column - b.column)
    .slice(0, MAX_PROBLEMS)
    .map((problem) => ({ ...problem, cause: printable(problem.cause), cure: printable(problem.cure) }));
}

function printable(text: string): string {
  return text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\uFFFD");
}

/** `sample_rate`, `Sample-Rate` and `sampleRate` fold alike. */
export function fold(key: string): string {
  return key.toLowerCase().replace(/[-_ ]/g, "");
}

/** The choice that `name` is most likely a slip for. */
export function nearest(name: string, choices: Iterable<string>): string | undefined {
  const folded = fold(name.slice(0, MAX_NAME_CHARS));
  let best: string | undefined;
  let least = Math.max(2, folded.length / 3) + 0.5;
  for (const choice of choices) {
    const other = fold(choice.slice(0, MAX_NAME_CHARS));
    const isStem = Math.min(folded.length, other.length) > 3 && (other.startsWith(folded) || folded.startsWith(other));
    const apart = Math.min(distance(folded, other), isStem ? 2.25 : Number.POSITIVE_INFINITY);
    if (apart < least && apart < Math.max(folded.length, other.length)) [best, least] = [choice, apart];
  }
  return best;
}

/** The cure for a name that is none of `choices`. */
export function suggest(name: string, choices: readonly string[], otherwise = "Remove it."): string {
  const near = nearest(name, choices);
  if (near !== undefined) return `Did you mean ${quote(near)}?`;
  if (choices.length === 0) return otherwise;
  const shown = choices.length > MAX_LISTED_CHOICES ? [...choices.slice(0, MAX_LISTED_CHOICES), "another"] : choices;
  return `Use ${list(shown, "or")}.`;
}
