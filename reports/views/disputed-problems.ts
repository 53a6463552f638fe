// What reviewers hold against the overview's problems. It is added last, since the overview is kept while reviews come in.
import { distinct, groupBy } from "../../rig/model/collections.ts";
import { disputeStateOf, type Review } from "../../rig/model/review.ts";
import { nextSteps } from "./next-steps.ts";
import type { OpenProblem } from "./open-problems.ts";
import type { OverviewView } from "./overview.ts";

type Dispute = Pick<Review, "callId" | "requirement" | "state">;

/** `disputesIn` gives a run's disputes of the assessments that count. */
export function withDisputes(view: OverviewView, disputesIn: (runId: string) => Dispute[], now: Date): OverviewView {
  const disputes = distinct(view.problems.map(({ runId }) => runId)).flatMap(disputesIn);
  if (disputes.length === 0) return view;
  const byCall = groupBy(disputes, ({ callId }) => callId);
  const problems = view.problems.map((problem): OpenProblem => {
    const states = problem.callIds.map((id) => {
      const own = byCall.get(id) ?? [];
      return [disputeStateOf(own, problem.requirement ?? null), disputeStateOf(own, null)];
    });
    const upheld = states.filter((each) => each.includes("upheld")).length;
    const open = states.filter((each) => each.includes("open") && !each.includes("upheld")).length;
    return { ...problem, disputes: { upheld, open } };
  });
  return { ...view, problems, steps: nextSteps({ ...view, problems }, now) };
}
