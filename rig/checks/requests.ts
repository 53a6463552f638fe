import type { Evidence } from "../model/assessment.ts";
import type { ToolEvent, UnclaimedEvent } from "../model/call.ts";
import type { ToolMatch } from "../model/pack.ts";
import { contains, type Json } from "../model/values.ts";
import { type Call, type Finding, inconclusive } from "./check.ts";
import { instant, type Place, perhapsFrom, type Scope, sideOf, unclearSide } from "./scope.ts";
import { turnAround } from "./turns.ts";

/** A tool request with its index in the record's events. */
export type Request = (ToolEvent | UnclaimedEvent) & { event: number };

export function requestsOf({ record }: Call): Request[] {
  return record.events.flatMap((item, event) =>
    item.type === "tool" || item.type === "unclaimed-request" ? [{ ...item, event }] : [],
  );
}

export function arrivalOf(request: Request): Place {
  return { ...instant(request.atMs), event: request.event };
}

/** "Not observable" differs from "did not happen". */
export function unobservable(call: Call): Finding | undefined {
  const blind = (reason: string) => ({ ...inconclusive("setup", reason), heldAt: perhapsFrom([]) });
  if (!call.record.job.world) {
    return blind(
      "The rig served no tools, so it could not see them used. Give the pack a `world`, and the agent file `world.listen`.",
    );
  }
  if (call.run.worldReached || call.record.events.some((event) => event.type === "tool")) return undefined;
  return blind(
    "This agent has never been seen to reach the world. Point its tools at the agent file's `world.listen`.",
  );
}

/** The requests that match within the scope, and those that might. */
export function matching(match: ToolMatch, call: Call, scope: Scope): { sure: Request[]; possible: Request[] } {
  const possible = requestsOf(call).filter((request) => {
    if (request.tool !== match.tool || sideOf(arrivalOf(request), scope) === "out") return false;
    if (request.type !== "tool") return true;
    const hasArgs =
      match.with === undefined || Object.keys(match.with).length === 0 || contains(request.args, match.with);
    return hasArgs && (match.returned === undefined || contains(request.result, match.returned));
  });
  const sure = possible.filter((request) => request.type === "tool" && sideOf(arrivalOf(request), scope) === "in");
  return { sure, possible };
}

/** The finding when the outcome turns on a request that may or may not count. */
export function undecided(request: Request, call: Call, scope: Scope): Finding {
  const evidence = [pointAtRequest(request, call)];
  if (request.type === "tool") {
    const { cause, reason } = unclearSide(`${request.tool} was called`, scope);
    return inconclusive(cause, reason, evidence);
  }
  const reason = `A request to ${request.tool} named no call, and may have been this one's. Send X-Sidetone-Call with each request.`;
  return inconclusive("setup", reason, evidence);
}

export function pointAtRequest(request: Request, { hearing }: Call): Evidence {
  const endMs = request.type === "tool" ? request.endMs : request.atMs;
  const turn = turnAround(hearing, request.atMs);
  return { startMs: request.atMs, endMs, ...(turn && { turn: turn.index }), note: request.tool };
}

export function json(value: Json): string {
  const text = JSON.stringify(value);
  return text.length > 120 ? `${text.slice(0, 119)}…` : text;
}

/** `verify_code with {"code":"1"} returning {"ok":true}`. */
export function describe({ tool, with: args, returned }: ToolMatch): string {
  return `${tool}${args ? ` with ${json(args)}` : ""}${returned === undefined ? "" : ` returning ${json(returned)}`}`;
}
