import type { ToolMatch } from "../model/pack.ts";
import { type Call, type Check, type Finding, failed, notApplicable, passed, worstOf } from "./check.ts";
import {
  arrivalOf,
  attributed,
  describe,
  matching,
  pointAtRequest,
  type Request,
  undecided,
  unobservable,
  validMatching,
} from "./requests.ts";
import { type Scope, sideOf } from "./scope.ts";

export const order: Check<"order"> = ({ items }, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const grounds = items.flatMap((item) => matching(item, call, scope).sure);
  return attributed(inOrder(items, call, scope), grounds, call);
};

function inOrder(items: ToolMatch[], call: Call, scope: Scope): Finding {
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
}

function outOfOrder(earlier: ToolMatch, later: ToolMatch, call: Call, scope: Scope): Finding[] {
  const before = validMatching(earlier, call, scope);
  const after = matching(later, call, scope);
  return after.possible.flatMap((request) => {
    const arrivedFirst = (other: Request) => other.event < request.event;
    // A request sent while the earlier one was pending cannot have depended on its answer.
    const precedes = (other: Request) =>
      arrivedFirst(other) &&
      (earlier.returned === undefined || other.type === "unclaimed-request" || other.endMs <= request.atMs);
    // A report that came after the fact cannot be put in order with what the rig timed itself.
    const overlaps = (other: Request) =>
      other.event !== request.event && sideOf(arrivalOf(other), { before: arrivalOf(request) }) === "unclear";
    if (before.sure.some((other) => precedes(other) && !overlaps(other))) return [];
    const rival = before.possible.find((other) => precedes(other) || overlaps(other));
    const isOwnDoubt = !after.sure.includes(request) || (rival?.type === "tool" && overlaps(rival));
    const open = isOwnDoubt ? request : rival;
    if (open) return [undecided(open, call, scope)];
    const fault = before.sure.some(arrivedFirst)
      ? `before ${earlier.tool} had answered`
      : `without first calling ${describe(earlier)}`;
    return [failed(`The agent called ${later.tool} ${fault}.`, [pointAtRequest(request, call)])];
  });
}
