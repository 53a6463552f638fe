import { count } from "../model/wording.ts";
import { type Check, failed, inconclusive, passed } from "./check.ts";
import { attributed, describe, matching, pointAtRequest, undecided, unobservable } from "./requests.ts";
import { instant } from "./scope.ts";
import { tookPart } from "./took-part.ts";

export const neverCalls: Check<"neverCalls"> = (rule, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const { sure, possible } = matching(rule, call, scope);
  if (sure.length > 0) {
    const evidence = sure.map((request) => pointAtRequest(request, call));
    const reason = `The agent called ${describe(rule)}${sure.length > 1 ? ` ${count(sure.length, "time")}` : ""}.`;
    return attributed(failed(reason, evidence), sure, call);
  }
  if (possible[0]) return undecided(possible[0], call, scope);
  if (!tookPart(call)) return inconclusive("agent", "The agent said nothing at all, which proves nothing.");
  const finding = attributed(passed(`The agent did not call ${describe(rule)}.`), [], call);
  return { ...finding, heldAt: instant(call.record.ending.atMs) };
};
