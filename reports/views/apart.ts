import type { RunResult } from "../../rig/model/run.ts";
import { type Apart, partOf } from "../../rig/model/run-verdict.ts";
import { finishedCalls } from "./call-facts.ts";
import { type Conclusion, conclusionOfCalls } from "./conclusion.ts";
import { type Ladder, ladderOf } from "./ladder.ts";
import { type Problem, problemsOf } from "./problems.ts";

const HEADINGS: Record<Apart, { title: string; note: string }> = {
  holdout: { title: "Holdout", note: "run only in a full check, and part of its verdict" },
  exploratory: { title: "Exploratory", note: "changes no verdict" },
};

/** The calls of the holdout scenarios, or of the exploratory ones. */
export interface ApartView {
  kind: Apart;
  title: string;
  note: string;
  conclusion: Conclusion;
  problems: Problem[];
  feedback: Problem[];
  ladder: Ladder;
}

export function apartViews(result: RunResult): ApartView[] {
  return (["holdout", "exploratory"] as const).flatMap((kind) => {
    const part = partOf(result, kind);
    if (part.calls.length === 0) return [];
    const { problems, feedback } = problemsOf(finishedCalls(part), part.run.pack);
    const titled = (problem: Problem) => ({ ...problem, title: `${HEADINGS[kind].title}: ${problem.title}` });
    return {
      kind,
      ...HEADINGS[kind],
      conclusion: conclusionOfCalls(part),
      problems: problems.map(titled),
      feedback: feedback.map(titled),
      ladder: ladderOf(part),
    };
  });
}
