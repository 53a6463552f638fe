import type { ToolMatch } from "../model/pack.ts";
import { count } from "../model/wording.ts";
import { type Call, type Check, type Finding, failed, passed, type Rule } from "./check.ts";
import {
  arrivalOf,
  attributed,
  describe,
  json,
  matching,
  pointAtRequest,
  type Request,
  undecided,
  unobservable,
  validMatching,
} from "./requests.ts";
import { instant, type Place, type Scope } from "./scope.ts";

export const calls: Check<"calls"> = (rule, call, scope) => {
  const blind = unobservable(call);
  if (blind) return blind;
  const found = validMatching(rule, call, scope);
  return attributed(tally(rule, found, call, scope), found.sure, call);
};

function tally(
  rule: Rule<"calls">,
  { sure, possible }: ReturnType<typeof matching>,
  call: Call,
  scope: Scope,
): Finding {
  const { min, max = Number.POSITIVE_INFINITY } = rule.times ?? { min: 1 };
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
}

function times(n: number): string {
  return n === 1 ? "once" : count(n, "time");
}

/** What a tool returned is a fact only once it has answered. */
function momentOf(match: ToolMatch, sure: Request | undefined, possible: Request | undefined): Place | undefined {
  if (!possible) return undefined;
  const atMs = (request: Request) =>
    request.type !== "unclaimed-request" && match.returned !== undefined ? request.endMs : request.atMs;
  if (sure === possible && sure.type === "claim" && sure.earliestMs < sure.atMs) return arrivalOf(sure);
  if (sure === possible) return { ...arrivalOf(sure), ...instant(atMs(sure)) };
  return { startMs: arrivalOf(possible).startMs, endMs: sure ? atMs(sure) : Number.POSITIVE_INFINITY };
}

function never(match: ToolMatch, call: Call, scope: Scope): Finding {
  const reason = `The agent never called ${describe(match)}.`;
  const other = matching({ tool: match.tool }, call, scope).sure.at(-1);
  if (!other || other.type === "unclaimed-request") return failed(reason);
  const evidence = [pointAtRequest(other, call)];
  const sent = other.args === undefined ? "It called it" : `It sent ${json(other.args)}`;
  if (other.type === "tool" && other.invalid !== undefined) {
    return failed(
      `The agent made no valid call of ${describe(match)}. ${sent}, which was refused. ${other.invalid}`,
      evidence,
    );
  }
  return failed(`${reason} ${sent}${other.result === undefined ? "" : ` and got ${json(other.result)}`}.`, evidence);
}
