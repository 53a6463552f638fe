import type { CallJob, ClaimEvent, ToolEvent, UnclaimedEvent } from "../model/call.ts";
import type { Json } from "../model/values.ts";
import type { BackEndEvent } from "../model/world.ts";

export type WorldEvent = ToolEvent | UnclaimedEvent | ClaimEvent | BackEndEvent;

export interface ToolAnswer {
  /** As in HTTP. */
  status: number;
  result: Json;
}

/** One call's own copy of the world. Its events are timed by the clock, not from the start of the call. */
export interface World {
  /** Requests that have arrived and are not yet answered, and tools that the agent has posted as started. */
  readonly pending: number;
  /** The requests so far, as they arrived. */
  readonly requests: readonly Pick<ToolEvent, "tool" | "atMs">[];
  /** Whether the agent has made more requests than the call's limit. */
  readonly overLimit: boolean;
  /** Call it before dialling. It resets a real back end, and rejects with a `RigError` if that is unfit for the call. */
  ready(signal: AbortSignal): Promise<void>;
  /** Runs a tool that the agent asked for over its channel. `args` is JSON as the agent wrote it. It never rejects. */
  ask(tool: string, args: string): Promise<ToolAnswer>;
  /** Called whenever a request arrives or is answered. */
  onChange(listener: () => void): void;
  /** After the hang-up: waits for late requests, reads a real back end's state, frees the call's place, and gives the timeline. */
  close(): Promise<WorldEvent[]>;
}

/** Serves the tools, and finds each request's call. */
export interface WorldHost {
  /** Whether any tool request has come to the port. */
  readonly reached: boolean;
  /** Whether this call's requests could be told from those of the calls that are open now. */
  admits(job: CallJob): boolean;
  /** Whether this channel's calls may overlap, as far as it has learnt. */
  tellsApart(job: CallJob): boolean;
  /** Called whenever `admits` may have changed. */
  onChange(listener: () => void): void;
  /** `callId` is what the agent was told for this attempt. */
  open(job: CallJob, callId: string): World;
  close(): Promise<void>;
}
