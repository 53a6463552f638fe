// Two attempts, turn by turn.
import type { CheckOutcome } from "../../rig/model/assessment.ts";
import { distinct } from "../../rig/model/collections.ts";
import type { AttemptView, ToolView, TurnView } from "./call-view.ts";
import type { CardView } from "./copilot.ts";
import { toolWords } from "./tool-words.ts";
import { wordsIn } from "./word-marks.ts";

/** A turn, with the tool requests that led to it. */
export interface Step {
  turn: TurnView;
  tools: ToolView[];
  /** Those that a copilot showed before the next turn. */
  cards: CardView[];
}

export type Difference = "extra turn" | "words" | "verdict" | "reply time" | "tools" | "cards";

export interface Pair {
  /** One is absent where the other call has an extra turn. */
  steps: [Step | undefined, Step | undefined];
  differences: Difference[];
}

/** Reply times closer than this are alike to the ear. */
export const NOTICEABLE_MS = 300;
/** Two turns of one speaker are worth pairing even when they share no word. */
const SAME_SPEAKER = 0.2;
/** How many turns the calls may drift apart, beyond the difference in their lengths. */
const MAX_DRIFT = 40;

export function sideBySide(left: AttemptView, right: AttemptView): Pair[] {
  return align(stepsOf(left), stepsOf(right)).map((steps) => ({ steps, differences: differencesOf(...steps) }));
}

function stepsOf({ moments }: AttemptView): Step[] {
  const steps: Step[] = [];
  const first: CardView[] = [];
  let waiting: ToolView[] = [];
  for (const moment of moments) {
    const last = steps.at(-1);
    if (moment.type === "tool") {
      (last?.turn.speaker === "agent" && moment.startMs < last.turn.endMs ? last.tools : waiting).push(moment);
    } else if (moment.type === "card") (last?.cards ?? first).push(moment);
    else if (moment.type === "turn") {
      steps.push({ turn: moment, cards: last ? [] : first, tools: moment.speaker === "agent" ? waiting : [] });
      if (moment.speaker === "agent") waiting = [];
    }
  }
  steps.at(-1)?.tools.push(...waiting);
  return steps;
}

/** The pairing, in order, whose turns share the most words (Needleman and Wunsch, within a band). */
function align(left: Step[], right: Step[]): Pair["steps"][] {
  const [leftWords, rightWords] = [left, right].map((steps) => steps.map(({ turn }) => new Set(wordsIn(turn.text))));
  const worth = (i: number, j: number) =>
    left[i]?.turn.speaker === right[j]?.turn.speaker
      ? SAME_SPEAKER + likeness(leftWords?.[i], rightWords?.[j])
      : -Infinity;
  const behind = MAX_DRIFT + Math.max(0, left.length - right.length);
  const ahead = MAX_DRIFT + Math.max(0, right.length - left.length);
  const rows = left.map(() => new Float64Array(behind + ahead + 1));
  /** The worth of the best pairing of what is left from these two on. */
  const best = (i: number, j: number) =>
    i >= left.length || j >= right.length ? 0 : (rows[i]?.[j - i + behind] ?? -Infinity);
  for (const [i, row] of [...rows.entries()].reverse()) {
    for (let j = Math.min(right.length - 1, i + ahead); j >= Math.max(0, i - behind); j--)
      row[j - i + behind] = Math.max(worth(i, j) + best(i + 1, j + 1), best(i + 1, j), best(i, j + 1));
  }
  const pairs: Pair["steps"][] = [];
  for (let i = 0, j = 0; i < left.length || j < right.length; ) {
    const both = i < left.length && j < right.length;
    if (both && best(i, j) - worth(i, j) - best(i + 1, j + 1) < 1e-9) pairs.push([left[i++], right[j++]]);
    else if (both ? best(i + 1, j) >= best(i, j + 1) : i < left.length) pairs.push([left[i++], undefined]);
    else pairs.push([undefined, right[j++]]);
  }
  return pairs;
}

function likeness(a = new Set<string>(), b = new Set<string>()): number {
  let shared = 0;
  for (const word of a) if (b.has(word)) shared++;
  return (2 * shared) / (a.size + b.size || 1);
}

/** Results are left out, since they hold ids and times that differ in every call. */
export function requestOf(tool: ToolView): string {
  const { args, status } = toolWords(tool);
  return `${tool.tool} ${args} ${status}`;
}

function differencesOf(a?: Step, b?: Step): Difference[] {
  if (!a || !b) return ["extra turn"];
  const differ = (of: (step: Step) => unknown) => String(of(a)) !== String(of(b));
  const found: Partial<Record<Difference, boolean>> = {
    words: differ(({ turn }) => wordsIn(turn.text)),
    verdict: differ(({ turn }) => turn.verdict),
    "reply time": Math.abs((a.turn.replyMs ?? Number.NaN) - (b.turn.replyMs ?? Number.NaN)) >= NOTICEABLE_MS,
    tools: differ(({ tools }) => tools.map(requestOf)),
    cards: differ(({ cards }) => cards.map(({ text, verdict }) => `${text} ${verdict}`)),
  };
  return (Object.keys(found) as Difference[]).filter((kind) => found[kind]);
}

export interface CheckPair {
  requirement: string;
  expect: string;
  /** Absent where that call did not have the check. */
  outcomes: (CheckOutcome | undefined)[];
}

export function differingChecks(...attempts: AttemptView[]): CheckPair[] {
  const expected = new Map(attempts.flatMap(({ checks }) => checks.map((each) => [each.requirement, each.expect])));
  return [...expected]
    .map(([requirement, expect]) => ({
      ...{ requirement, expect },
      outcomes: attempts.map(({ checks }) => checks.find((each) => each.requirement === requirement)?.outcome),
    }))
    .filter(({ outcomes }) => distinct(outcomes.map((each) => each ?? "not-applicable")).length > 1);
}
