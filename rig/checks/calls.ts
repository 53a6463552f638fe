import type { ToolMatch } from "../model/pack.ts";
import { count } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, passed } from "./check.ts";
import {
  arrivalOf,
  describe,
  json,
  matching,
  pointAtRequest,
  type Request,
  undecided,
  unobservable,
} from "./requests.ts";
import { instant, type Place, type Scope } from "./scope.ts";

export const calls: Check<"calls"> = (rule, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const { min, max = Number.POSITIVE_INFINITY } = rule.times ?? { min: 1 };
  const { sure, possible } = matching(rule, call, scope);
  const evidence = sure.map((request) => pointAtRequest(request, call));
  const did = `The agent called ${describe(rule)} ${times(sure.length)}`;
  const heldAt = min > 0 ? momentOf(rule, sure[min - 1], possible[min - 1]) : undefined;
  if (sure.length > max) return { ...failed(`${did}; the most allowed is ${max}.`, evidence.slice(max)), heldAt };
  if (possible.length < min) {
    const finding =
      sure.length > 0 ? failed(`${did}; it should have ${times(min)}.`, evidence.slice(-1)) : never(rule, call, scope);
    return { ...finding, unreached: !Number.isFinite(scope.before?.endMs) };
  }
  const open = possible.find((request) => !sure.includes(request));
  if (open && (sure.length < min || possible.length > max)) return { ...undecided(open, call, scope), heldAt };
  return { ...passed(`${did}.`, evidence), heldAt: heldAt ?? instant(call.record.ending.atMs) };
};

function times(n: number): string {
  return n === 1 ? "once" : count(n, "time");
}

/** What a tool returned is a fact only once it has answered. */
function momentOf(match: ToolMatch, sure: Request | undefined, possible: Request | undefined): Place | undefined {
  if (!possible) return undefined;
  const atMs = (request: Request) =>
    request.type === "tool" && match.returned !== undefined ? request.endMs : request.atMs;
  if (sure === possible) return { ...arrivalOf(sure), ...instant(atMs(sure)) };
  return { startMs: possible.atMs, endMs: sure ? atMs(sure) : Number.POSITIVE_INFINITY };
}

function never(match: ToolMatch, call: Call, scope: Scope): Finding {
  const reason = `The agent never called ${describe(match)}.`;
  const other = matching({ tool: match.tool }, call, scope).sure.at(-1);
  if (other?.type !== "tool") return failed(reason);
  return failed(`${reason} It sent ${json(other.args)} and got ${json(other.result)}.`, [pointAtRequest(other, call)]);
}
