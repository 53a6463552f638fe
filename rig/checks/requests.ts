import { type ClaimedCall, unservedClaims } from "../measure/claims.ts";
import type { Evidence } from "../model/assessment.ts";
import type { ToolEvent, UnclaimedEvent } from "../model/call.ts";
import type { ToolMatch } from "../model/pack.ts";
import { contains, type Json } from "../model/values.ts";
import { ANY_REPORT } from "../model/world.ts";
import { type Call, type Finding, inconclusive } from "./check.ts";
import { byItsOwnReport, seesRequests } from "./observable.ts";
import { type Place, type Scope, sideOf, unclearSide } from "./scope.ts";
import { turnAround } from "./turns.ts";

export { unobservable } from "./observable.ts";

export const LOST_REPORT = "A report to /events was malformed or named no call, so what it said is not known.";

/** A tool call with its index in the record's events. */
export type Request = ((ToolEvent | UnclaimedEvent) & { event: number }) | ClaimedCall;

/** A request that may or may not be the one that a check looks for says why. */
export type Candidate = Request & { doubt?: string };

/** The requests that the world saw, and the other tool calls that the agent reported, in the record's order. */
export function requestsOf({ record }: Pick<Call, "record">): Request[] {
  const seen = record.events.flatMap((item, event) =>
    item.type === "tool" || item.type === "unclaimed-request" ? [{ ...item, event }] : [],
  );
  return [...seen, ...unservedClaims(record)].sort((a, b) => a.event - b.event);
}

export function arrivalOf(request: Request): Place {
  const startMs = request.type === "claim" ? request.earliestMs : request.atMs;
  return { startMs, endMs: request.atMs, event: request.event };
}

/** The requests that match within the scope, and those that might. */
export function matching(match: ToolMatch, call: Call, scope: Scope): { sure: Request[]; possible: Candidate[] } {
  const requests = requestsOf(call);
  const { world, backEnd } = call.record.job;
  const isServed = seesRequests(call) && (backEnd?.forwards === true || Object.hasOwn(world?.tools ?? {}, match.tool));
  const wouldBeSeen =
    isServed && (backEnd?.forwards || requests.some(({ type, tool }) => type === "tool" && tool === match.tool));
  const possible = requests.flatMap((request): Candidate[] => {
    // The world would have seen a call of a tool that it serves, so a nameless claim is of some other.
    const named = request.tool === undefined || request.tool === ANY_REPORT ? !isServed : request.tool === match.tool;
    if (!named || sideOf(arrivalOf(request), scope) === "out") return [];
    if (request.type === "unclaimed-request") return [{ ...request, doubt: unclaimedDoubt(request) }];
    if (!couldMatch(request, match)) return [];
    if (request.type === "tool") return [request];
    const unseen = `The agent reported a call of ${match.tool} that never reached the ${backEnd ? "back end" : "world"}.`;
    return [{ ...request, doubt: withheld(request, match) ?? (wouldBeSeen ? unseen : undefined) }];
  });
  const sure = possible.filter((request) => !request.doubt && sideOf(arrivalOf(request), scope) === "in");
  return { sure, possible };
}

/** The same without the requests whose arguments the world refused, which do not do what a check requires. */
export function validMatching(match: ToolMatch, call: Call, scope: Scope): ReturnType<typeof matching> {
  const { sure, possible } = matching(match, call, scope);
  const isValid = (request: Request) => request.type !== "tool" || request.invalid === undefined;
  return { sure: sure.filter(isValid), possible: possible.filter(isValid) };
}

const asksArgs = (match: ToolMatch) => Object.keys(match.with ?? {}).length > 0;

function couldMatch(request: ToolEvent | ClaimedCall, match: ToolMatch): boolean {
  if (asksArgs(match) && request.args !== undefined && !contains(request.args, match.with ?? {})) return false;
  if (match.returned === undefined) return true;
  if (request.result !== undefined) return contains(request.result, match.returned);
  return request.type === "claim" && request.stage !== "cancelled";
}

function withheld({ tool, args, result }: ClaimedCall, match: ToolMatch): string | undefined {
  if (tool === undefined) return `The agent reported a tool call without its name, which may have been ${match.tool}.`;
  const without = (what: string) => `The agent reported a call of ${tool} without its ${what}.`;
  if (asksArgs(match) && args === undefined) return without("arguments");
  return match.returned !== undefined && result === undefined ? without("result") : undefined;
}

function unclaimedDoubt({ tool }: UnclaimedEvent): string {
  if (tool === ANY_REPORT) return LOST_REPORT;
  return `A request to ${tool} named no call, and may have been this one's. Send X-Sidetone-Call with each request.`;
}

/** The finding when the outcome turns on a request that may or may not count. */
export function undecided(request: Candidate, call: Call, scope: Scope): Finding {
  const evidence = [pointAtRequest(request, call)];
  const doubt = request.type === "unclaimed-request" ? unclaimedDoubt(request) : request.doubt;
  if (doubt) return inconclusive("setup", doubt, evidence);
  if (request.type === "claim" && !scope.before?.doubt && !scope.after?.doubt && request.earliestMs < request.atMs) {
    const reason = `The agent reported ${request.tool} after the fact, so it is not known when it was called. Report each tool as it starts.`;
    return inconclusive("setup", reason, evidence);
  }
  const { cause, reason } = unclearSide(`${request.tool} was called`, scope);
  return inconclusive(cause, reason, evidence);
}

/** Marks a finding that was decided from claims, or from there being none. */
export function attributed(finding: Finding, grounds: Request[], call: Call): Finding {
  const isDecided = finding.outcome !== "inconclusive";
  const isClaimed = !seesRequests(call) || grounds.some(({ type }) => type === "claim");
  return isDecided && isClaimed ? byItsOwnReport(finding) : finding;
}

export function pointAtRequest(request: Request, { hearing }: Call): Evidence {
  const endMs = request.type === "unclaimed-request" ? request.atMs : request.endMs;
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
