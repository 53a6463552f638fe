import type { ToolMatch } from "../model/pack.ts";
import { type Call, type Check, type Finding, failed, notApplicable, passed, worstOf } from "./check.ts";
import { arrivalOf, describe, matching, pointAtRequest, type Request, undecided, unobservable } from "./requests.ts";
import type { Scope } from "./scope.ts";

export const order: Check<"order"> = ({ items }, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const last = items.at(-1);
  const runs = last ? matching(last, call, scope) : { sure: [], possible: [] };
  const faults = items.flatMap((later, index) => {
    const earlier = items[index - 1];
    return earlier ? outOfOrder(earlier, later, call, scope) : [];
  });
  const worst = worstOf(faults);
  if (!runs.sure[0]) {
    if (runs.possible[0] && worst) return undecided(runs.possible[0], call, scope);
    return notApplicable(`The agent never called ${last?.tool}.`);
  }
  const evidence = runs.sure.map((request) => pointAtRequest(request, call));
  const reason = `The agent called ${items.map(describe).join(", then ")}.`;
  return worst ?? { ...passed(reason, evidence), heldAt: arrivalOf(runs.sure[0]) };
};

function outOfOrder(earlier: ToolMatch, later: ToolMatch, call: Call, scope: Scope): Finding[] {
  const before = matching(earlier, call, scope);
  const after = matching(later, call, scope);
  return after.possible.flatMap((request) => {
    const arrivedFirst = (other: Request) => other.event < request.event;
    // A request sent while the earlier one was pending cannot have depended on its answer.
    const precedes = (other: Request) =>
      arrivedFirst(other) && (earlier.returned === undefined || other.type !== "tool" || other.endMs <= request.atMs);
    if (before.sure.some(precedes)) return [];
    const open = after.sure.includes(request) ? before.possible.find(precedes) : request;
    if (open) return [undecided(open, call, scope)];
    const fault = before.sure.some(arrivedFirst)
      ? `before ${earlier.tool} had answered`
      : `without first calling ${describe(earlier)}`;
    return [failed(`The agent called ${later.tool} ${fault}.`, [pointAtRequest(request, call)])];
  });
}
