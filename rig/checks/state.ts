import type { ToolRule } from "../model/pack.ts";
import { contains, type JsonObject } from "../model/values.ts";
import { connectedState, shownOf } from "./back-end.ts";
import { type Check, type Finding, failed, inconclusive, passed } from "./check.ts";
import { blind, unserved } from "./observable.ts";
import { arrivalOf, json, pointAtRequest, type Request, requestsOf, undecided } from "./requests.ts";
import { instant, type Place, sideOf, unclearSide } from "./scope.ts";

export const state: Check<"state"> = ({ values }, call, scope) => {
  if (call.record.job.backEnd) return connectedState(values, call, scope);
  const unseen = unserved(call);
  const world = call.record.job.world;
  if (unseen || !world) return unseen ?? inconclusive("setup", "The rig served no tools.");
  if (Object.keys({ ...world.state, ...world.tools }).length === 0)
    return blind("The pack has no `world`, so there is no state.");
  // The state carries over, so `after` takes nothing away; `before` stops it at that moment.
  const sideFor = (request: Request) => sideOf(arrivalOf(request), { before: scope.before });
  const requests = requestsOf(call).filter((request) => sideFor(request) !== "out");
  const changes = requests.flatMap((request) =>
    request.type === "tool" && request.state ? [{ request, now: request.state }] : [],
  );
  const settled = changes.filter(({ request }) => sideFor(request) === "in");
  const final = settled.at(-1)?.now ?? world.state;
  const holds = contains(final, values);

  const couldMake = (wanted: boolean) => (request: Request) =>
    request.type !== "tool" &&
    request.tool !== undefined &&
    Object.hasOwn(world.tools, request.tool) &&
    world.tools[request.tool]?.some((rule) => couldChange(rule, values, wanted));
  const first = changes.find(({ now }) => contains(now, values))?.request;
  const heldAt = contains(world.state, values)
    ? instant(Number.NEGATIVE_INFINITY)
    : momentOf(first, requests.find(couldMake(true)));

  const decide = (): Finding => {
    const unclaimed = requests.find(couldMake(!holds));
    if (unclaimed?.type === "claim") {
      const reason = `The agent reported a call of ${unclaimed.tool} that never reached the world, and a report proves nothing about the state.`;
      return inconclusive("setup", reason, [pointAtRequest(unclaimed, call)]);
    }
    if (unclaimed) return undecided(unclaimed, call, scope);
    if (changes.slice(settled.length).some(({ now }) => contains(now, values) !== holds)) {
      const { cause, reason } = unclearSide("the state changed", scope);
      return inconclusive(cause, reason);
    }
    const shown = (all: JsonObject) => shownOf(all, values);
    const cause = settled.findLast(({ now }, at) => shown(now) !== shown(settled[at - 1]?.now ?? world.state));
    const evidence = cause ? [pointAtRequest(cause.request, call)] : [];
    if (holds) return passed(`The state had ${json(values)}.`, evidence);
    const unreached = !Number.isFinite(scope.before?.endMs);
    return { ...failed(`The state had ${shown(final)}, not ${json(values)}.`, evidence), unreached };
  };
  return { ...decide(), heldAt };
};

function momentOf(sure: Request | undefined, unclaimed: Request | undefined): Place | undefined {
  if (!unclaimed || (sure && sure.event < unclaimed.event)) return sure && arrivalOf(sure);
  return { startMs: arrivalOf(unclaimed).startMs, endMs: sure?.atMs ?? Number.POSITIVE_INFINITY };
}

/** Whether the rule could make the values hold (`wanted`), or stop them holding. */
function couldChange({ set = {}, add = {} }: ToolRule, values: JsonObject, wanted: boolean): boolean {
  return Object.entries(values).some(([key, value]) => {
    const touches = (changes: JsonObject) => Object.keys(changes).some((path) => path.split(".")[0] === key);
    if (wanted) return touches(set) || touches(add);
    const mustBeEmpty = JSON.stringify(value).includes("[]");
    return (touches(set) && !contains(set[key], value)) || (touches(add) && mustBeEmpty);
  });
}
