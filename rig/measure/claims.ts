import type { CallEvent, CallLog, ToolClaim, ToolEvent } from "../model/call.ts";
import { contains } from "../model/values.ts";
import type { Sighting } from "../model/world.ts";
import { continues } from "./open-claims.ts";

/** All that an agent said of one tool call. */
export interface ClaimedCall extends ToolClaim {
  type: "claim";
  /** Indexes the first of its events in the record. */
  event: number;
  /** A report can come after the fact, so the tool was called between this and `atMs`. */
  earliestMs: number;
  /** When the first and the last report came. */
  atMs: number;
  endMs: number;
}

/** The tool calls that the agent reported. One that it reported both on its channel and to /events is there once. */
export function claimedCalls(log: CallLog): ClaimedCall[] {
  const [told, posted] = [new Set(claimsFrom(log, false)), new Set(claimsFrom(log, true))];
  const twice = pairOff(told, posted, [
    (a, b) => a.id !== undefined && a.id === b.id,
    (a, b) => a.tool === b.tool && a.args !== undefined && contains(b.args, a.args),
    (a, b) => a.tool === b.tool,
    (a) => a.tool === undefined,
  ]);
  return [...told, ...posted, ...twice.map(([a, b]) => merged(a, b))].sort((a, b) => a.event - b.event);
}

/** What was posted comes from the code that ran the tool, so it wins. */
function merged(told: ClaimedCall, posted: ClaimedCall): ClaimedCall {
  const atMs = Math.min(told.atMs, posted.atMs);
  return {
    ...told,
    ...posted,
    stage: posted.stage === "started" ? told.stage : posted.stage,
    event: Math.min(told.event, posted.event),
    earliestMs: Math.min(atMs, Math.max(told.earliestMs, posted.earliestMs)),
    atMs,
    endMs: Math.max(told.endMs, posted.endMs),
  };
}

/** The reports that came one way, joined by id, or else by name and order. */
function claimsFrom({ events, ending }: CallLog, posted: boolean): ClaimedCall[] {
  const calls: ClaimedCall[] = [];
  let askedMs = 0;
  for (const [event, item] of events.entries()) {
    if (item.type === "caller-turn") askedMs = item.atMs;
    if (item.type !== "agent-tool" || Boolean(item.posted) !== posted) continue;
    const { id, tool, args, result, stage, atMs } = item;
    const given = Object.entries({ id, tool, args, result }).filter(([, value]) => value !== undefined);
    const told = { ...Object.fromEntries(given), stage, endMs: atMs };
    const repeats = (call: ClaimedCall) =>
      id !== undefined && call.id === id && stage !== "started" && (!tool || !call.tool || call.tool === tool);
    const known = calls.find((call) => call.stage === "started" && continues(item, call)) ?? calls.findLast(repeats);
    const earliestMs = atMs > ending.atMs ? 0 : stage === "started" ? atMs : Math.min(askedMs, atMs);
    if (known) Object.assign(known, told);
    else calls.push({ type: "claim", event, earliestMs, atMs, ...told });
  }
  return calls;
}

/** Those of them that are not an account of a request which the world served. */
export function unservedClaims(log: CallLog): ClaimedCall[] {
  const left = new Set(claimedCalls(log));
  const served = new Set(log.events.filter((event) => event.type === "tool"));
  pairOff(left, served, [
    (claim, { tool, args }) => claim.tool === tool && claim.args !== undefined && contains(args, claim.args),
    // An agent's code may change the arguments that its model chose, so the name is enough for those left.
    (claim, { tool }) => claim.tool === tool,
    (claim) => claim.tool === undefined,
  ]);
  return [...left];
}

/** Takes pairs out of the two sets: by each test in turn, and the nearest in time. */
function pairOff<Other extends ClaimedCall | ToolEvent>(
  claims: Set<ClaimedCall>,
  others: Set<Other>,
  tests: ((claim: ClaimedCall, other: Other) => boolean)[],
): [ClaimedCall, Other][] {
  const pairs: [ClaimedCall, Other][] = [];
  for (const fits of tests) {
    for (const other of others) {
      const distance = (claim: ClaimedCall) => Math.abs(claim.atMs - other.atMs);
      const [claim] = [...claims].filter((one) => fits(one, other)).sort((a, b) => distance(a) - distance(b));
      if (!claim) continue;
      claims.delete(claim);
      others.delete(other);
      pairs.push([claim, other]);
    }
  }
  return pairs;
}

/** The kinds of evidence that this call shows its agent to give. */
export function sightingsIn({ events, job }: CallLog): Sighting[] {
  return [...new Set(events.flatMap(kindOf))].map((of) => ({ channel: job.channel.name, of }));
}

function kindOf(event: CallEvent): Sighting["of"][] {
  if (event.type === "agent-tool") return [event.posted ? "posted-claims" : "claims"];
  if (event.type === "mechanism") return ["mechanisms"];
  return event.type === "tool" && event.asked ? ["asked-tools"] : [];
}
