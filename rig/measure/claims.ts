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

/** The tool calls that the agent reported, joined by id, or else by name and order. */
export function claimedCalls({ events, ending }: CallLog): ClaimedCall[] {
  const calls: ClaimedCall[] = [];
  let askedMs = 0;
  for (const [event, item] of events.entries()) {
    if (item.type === "caller-turn") askedMs = item.atMs;
    if (item.type !== "agent-tool") continue;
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
  const pair = (fits: (claim: ClaimedCall, request: ToolEvent) => boolean) => {
    for (const request of served) {
      const distance = (claim: ClaimedCall) => Math.abs(claim.atMs - request.atMs);
      const [claim] = [...left].filter((one) => fits(one, request)).sort((a, b) => distance(a) - distance(b));
      if (claim && left.delete(claim)) served.delete(request);
    }
  };
  // An agent's code may change the arguments that its model chose, so the name is enough for those left.
  pair((claim, { tool, args }) => claim.tool === tool && claim.args !== undefined && contains(args, claim.args));
  pair((claim, { tool }) => claim.tool === tool);
  pair((claim) => claim.tool === undefined);
  return [...left];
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
