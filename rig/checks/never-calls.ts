import { count } from "../model/wording.ts";
import { type Check, failed, inconclusive, passed } from "./check.ts";
import { describe, matching, pointAtRequest, undecided, unobservable } from "./requests.ts";
import { instant } from "./scope.ts";
import { isUnattended } from "./telephony/unattended.ts";
import { agentSpoke } from "./turns.ts";

export const neverCalls: Check<"neverCalls"> = (rule, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const { sure, possible } = matching(rule, call, scope);
  if (sure.length > 0) {
    const evidence = sure.map((request) => pointAtRequest(request, call));
    return failed(
      `The agent called ${describe(rule)}${sure.length > 1 ? ` ${count(sure.length, "time")}` : ""}.`,
      evidence,
    );
  }
  if (possible[0]) return undecided(possible[0], call, scope);
  if (!agentSpoke(call.hearing) && !isUnattended(call))
    return inconclusive("agent", "The agent said nothing at all, which proves nothing.");
  return { ...passed(`The agent did not call ${describe(rule)}.`), heldAt: instant(call.record.ending.atMs) };
};
