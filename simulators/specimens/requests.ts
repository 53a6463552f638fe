// Tool requests in a specimen. The world's own rules answer them, so that none gets an answer that it could not have had.
import { argumentFault } from "../../rig/inputs/pack/arguments.ts";
import { eventsOf } from "../../rig/measure/telephony.ts";
import type { ToolEvent } from "../../rig/model/call.ts";
import type { ToolMatch, WorldSpec } from "../../rig/model/pack.ts";
import { contains, isJsonObject, type Json, type JsonObject } from "../../rig/model/values.ts";
import { applyRules, type Progress, type Ruling, refusal } from "../world/rules.ts";
import type { Specimen } from "./specimen.ts";

/** `result` counts only for a tool that the world lacks, as when the agent reports its own. */
export interface Request {
  tool: string;
  args: Json;
  result?: Json;
}

export type Answered = Request & Ruling & { invalid?: string; progress: Progress };

export function answer(world: WorldSpec, progress: Progress, request: Request): Answered {
  const { tool, args, result = {} } = request;
  const invalid = argumentFault(world, tool, args);
  if (invalid) return { tool, args, ...refusal(400, invalid), invalid, progress };
  if (!Object.hasOwn(world.tools, tool)) return { tool, args, status: 200, result, progress };
  const ruling = applyRules(world.tools, progress, tool, args);
  return { tool, args, ...ruling, progress: ruling.progress ?? progress };
}

export function requestsIn({ record }: Specimen): ToolEvent[] {
  return eventsOf("tool", record.events);
}

/** Answers all of a specimen's requests afresh. */
export function serve(specimen: Specimen): void {
  const { job, events } = specimen.record;
  if (!job.world) return;
  events.sort((a, b) => a.atMs - b.atMs);
  let progress: Progress = { state: job.world.state, spent: [] };
  for (const event of requestsIn(specimen)) {
    const { status, result, invalid, progress: next } = answer(job.world, progress, event);
    const state = isSameJson(next.state, progress.state) ? undefined : next.state;
    Object.assign(event, { status, result, invalid, state });
    progress = next;
  }
}

export function addRequest(specimen: Specimen, { tool, args, result = {} }: Request, atMs: number): void {
  specimen.record.events.push({ type: "tool", atMs, endMs: atMs, tool, args, status: 200, result });
  serve(specimen);
}

export function dropRequests(specimen: Specimen, dropped: (request: ToolEvent) => boolean): void {
  specimen.record.events = specimen.record.events.filter((event) => event.type !== "tool" || !dropped(event));
  serve(specimen);
}

export function finalState(specimen: Specimen): JsonObject {
  return requestsIn(specimen).findLast(({ state }) => state)?.state ?? specimen.record.job.world?.state ?? {};
}

export function fits({ tool, args, result }: Request, match: ToolMatch): boolean {
  return (
    tool === match.tool &&
    (!match.with || contains(args, match.with)) &&
    (match.returned === undefined || contains(result, match.returned))
  );
}

export function wasRefused({ status, result }: Pick<ToolEvent, "status" | "result">): boolean {
  return status >= 400 || (isJsonObject(result) && (result.ok === false || result.success === false));
}

export function isSameJson(a: unknown, b: unknown): boolean {
  return JSON.stringify(a) === JSON.stringify(b);
}

/** The texts and numbers in a value, each with the key that it is under. */
export function leavesOf(value: Json | undefined, key = ""): { key: string; text: string }[] {
  if (typeof value === "string" || typeof value === "number") return [{ key, text: String(value) }];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, key));
  return isJsonObject(value) ? Object.entries(value).flatMap(([inner, item]) => leavesOf(item, inner)) : [];
}
