// The guards, routes and fallbacks that an agent says have fired.
import type { Evidence } from "../model/assessment.ts";
import { count } from "../model/wording.ts";
import { ANY_REPORT } from "../model/world.ts";
import { type Call, type Check, type Finding, failed, inconclusive, passed, saidNothing } from "./check.ts";
import { blind, hasPort } from "./observable.ts";
import { LOST_REPORT } from "./requests.ts";
import { instant, type Place, type Scope, sideOf, unclearSide } from "./scope.ts";
import { agentSpoke, turnAround } from "./turns.ts";

export const fires: Check<"fires"> = ({ name, times }, call, scope) =>
  unreported(call) ?? tally(name, times ?? { min: 1 }, call, scope);

export const neverFires: Check<"neverFires"> = ({ name }, call, scope) =>
  unreported(call) ?? tally(name, { min: 0, max: 0 }, call, scope);

function unreported(call: Call): Finding | undefined {
  if (call.record.events.some(({ type }) => type === "mechanism")) return undefined;
  if (!hasPort(call))
    return blind("The agent had nowhere to report its mechanisms. Give the agent file `world.listen`.");
  if (call.run.sightings?.some(({ of }) => of === "mechanisms")) return undefined;
  return blind("This agent has never been seen to report a mechanism. Have it send them to POST /events.");
}

function tally(name: string, times: { min: number; max?: number }, call: Call, scope: Scope): Finding {
  const { min, max = Number.POSITIVE_INFINITY } = times;
  const { events, ending } = call.record;
  const possible = events
    .flatMap((item, event): Place[] => {
      if (item.type !== "mechanism" || item.name !== name) return [];
      // A report that follows the hang-up could be of any moment.
      return [{ startMs: item.atMs > ending.atMs ? 0 : item.atMs, endMs: item.atMs, event }];
    })
    .filter((place) => sideOf(place, scope) !== "out");
  const sure = possible.filter((place) => sideOf(place, scope) === "in");
  const evidence = sure.map(({ endMs }): Evidence => {
    const turn = turnAround(call.hearing, endMs);
    return { ...instant(endMs), ...(turn && { turn: turn.index }), note: name };
  });
  const often = (n: number) => (n === 1 ? "once" : count(n, "time"));
  const did = `By the agent's own report, ${name} ${sure.length > 0 ? `fired ${often(sure.length)}` : "did not fire"}`;
  if (sure.length > max) return failed(`${did}${max > 0 ? `; the most allowed is ${max}` : ""}.`, evidence.slice(max));
  const strays = events.some((event) => event.type === "unclaimed-request" && event.tool === ANY_REPORT);
  if (strays && (sure.length < min || Number.isFinite(max))) return inconclusive("setup", LOST_REPORT, evidence);
  if (possible.length < min) {
    const reason = `${did}${sure.length > 0 ? `; it should have ${often(min)}` : ""}.`;
    return { ...failed(reason, evidence.slice(-1)), unreached: !Number.isFinite(scope.before?.endMs) };
  }
  if (sure.length < min || possible.length > max) {
    const { cause, reason } = unclearSide(`${name} fired`, scope);
    return inconclusive(cause, reason, evidence);
  }
  if (sure.length === 0 && !agentSpoke(call.hearing)) return saidNothing();
  return { ...passed(`${did}.`, evidence), heldAt: sure[min - 1] ?? instant(ending.atMs) };
}
