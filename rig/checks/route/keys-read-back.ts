import type { KeysReadBack } from "../../model/route.ts";
import { type Call, type Check, type Finding, inconclusive, notApplicable, passed, worstOf } from "../check.ts";
import { sideOf } from "../scope.ts";
import { evidenceOf, routeFailed, routeOf } from "./findings.ts";

export const keysReadBack: Check<"keysReadBack"> = (_rule, call, scope) => {
  const route = routeOf(call);
  if ("outcome" in route) return route;
  const findings = route.keys.filter((keys) => sideOf(keys, scope) === "in").map((keys) => judge(keys, call));
  return worstOf(findings) ?? notApplicable("The caller pressed no keys.");
};

function judge(keys: KeysReadBack, call: Call): Finding {
  const { pressed, read } = keys;
  const evidence = [evidenceOf(keys, call)];
  if (read === pressed) return passed(`The keys ${pressed} were read back.`, evidence);
  if (read === undefined)
    return routeFailed(`The caller pressed ${pressed}, and the far end read none of them back.`, keys, call);
  const reason = `The caller pressed ${pressed}, and the far end read back ${read}`;
  const mayMatch = read.length === pressed.length && [...read].every((key, at) => key === "?" || key === pressed[at]);
  return mayMatch
    ? inconclusive("line", `${reason}, where ? could not be made out.`, evidence)
    : routeFailed(`${reason}.`, keys, call);
}
