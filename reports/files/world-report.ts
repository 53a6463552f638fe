import { unservedClaims } from "../../rig/measure/claims.ts";
import type { CallLog, ToolClaim } from "../../rig/model/call.ts";
import type { JsonObject } from "../../rig/model/values.ts";

export interface WorldReport {
  /** Tool calls known only from the agent's own report. What it withheld is absent. */
  claims: (ToolClaim & { atMs: number; endMs: number })[];
  /** The guards, routes and fallbacks that it says fired. */
  mechanisms: { name: string; detail?: string; atMs: number }[];
  /** Null unless the world was connected. A state is null if it was not read. */
  backEnd: { stateBefore: JsonObject | null; stateAfter: JsonObject | null; faults: string[] } | null;
}

export function worldReport(log: CallLog | undefined): WorldReport {
  if (!log) return { claims: [], mechanisms: [], backEnd: null };
  const { events, job } = log;
  const states = events.filter((event) => event.type === "back-end-state");
  const stateAt = (wanted: string) => states.find(({ moment }) => moment === wanted)?.state ?? null;
  const faults = events.filter((event) => event.type === "back-end-fault").map(({ detail }) => detail);
  return {
    claims: unservedClaims(log).map(({ id, tool, args, result, stage, atMs, endMs }) => ({
      ...{ id, tool, args, result, stage },
      ...{ atMs: Math.round(atMs), endMs: Math.round(endMs) },
    })),
    mechanisms: events
      .filter((event) => event.type === "mechanism")
      .map(({ name, detail, atMs }) => ({ name, detail, atMs: Math.round(atMs) })),
    backEnd: job.backEnd ? { stateBefore: stateAt("start"), stateAfter: stateAt("end"), faults } : null,
  };
}
