import type { Conducted } from "../../rig/conduct/conduct.ts";
import { STALL_MS } from "../../rig/media/health-watch.ts";
import { duration } from "../../rig/model/wording.ts";
import type { DistantWorld } from "./distant-world.ts";

/** A caller who learns of a tool request later than this may have given up on the agent, or spoken out of turn. */
const MAX_LATE_MS = 1000;

/** Beyond the beat between two pings. */
const MAX_SILENT_MS = 2000;

type Delays = Pick<DistantWorld, "lateMs" | "trips" | "fault">;

/** Puts down to the rig, and never to the agent, what the way between a call and its world cost. */
export function withQueueDelays(conducted: Conducted, { lateMs, trips, fault }: Delays, originMs: number): Conducted {
  const slow = trips
    .filter(({ startMs, endMs }) => endMs - startMs >= STALL_MS)
    .map(({ startMs, endMs }) => ({ startMs: Math.round(startMs - originMs), endMs: Math.round(endMs - originMs) }));
  const stalls = [...conducted.health.stalls, ...slow].sort((a, b) => a.startMs - b.startMs);
  // With no timeline, the checks would find that the agent had called no tool.
  if (fault) throw new Error(`The call's tool requests did not arrive. ${fault}`);
  const timed = { ...conducted, health: { ...conducted.health, stalls } };
  const why = `News of a tool request took ${duration(lateMs)} to reach the worker, so the caller may have acted too soon.`;
  return lateMs > MAX_LATE_MS ? spoiled(timed, why) : timed;
}

/** Whatever kept a worker from its coordinator may have kept it from the agent, or the agent from its tools. */
export function withSilence<Call extends Conducted>(call: Call, silentMs: number): Call {
  const why = `The worker was out of touch with its coordinator for ${duration(silentMs)} of the call.`;
  return silentMs > MAX_SILENT_MS ? spoiled(call, why) : call;
}

function spoiled<Call extends Conducted>(call: Call, why: string): Call {
  if (call.ending.reason === "interrupted") return call;
  const detail = `${why} Check the queue and the network, or lower --concurrency.`;
  return { ...call, ending: { ...call.ending, reason: "rig-fault", detail } };
}
