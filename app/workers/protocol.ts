// What a run's coordinator and its workers say to each other. Raise `PROTOCOL` with any change to it.
import { ENCODING_VERSION, type Link, type Parcel } from "../../adapters/queue/link.ts";
import type { ChannelSpec } from "../../rig/model/agent.ts";
import type { CallJob } from "../../rig/model/call.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import type { Pack } from "../../rig/model/pack.ts";
import { METHOD, type Run } from "../../rig/model/run.ts";
import type { Usage } from "../../rig/model/usage.ts";
import type { JsonObject } from "../../rig/model/values.ts";
import type { Question, Reply } from "../../rig/ports/chat-model.ts";
import type { ToolAnswer, World, WorldEvent } from "../../rig/ports/world.ts";
import type { Held } from "../../rig/runs/workers.ts";
import { packageVersion } from "../package-root.ts";

const PROTOCOL = 1;
/** A worker of any other is not used, so that one instrument makes all of a run's calls. */
export const VERSION = `${packageVersion} (method ${METHOD}, protocol ${PROTOCOL}.${ENCODING_VERSION})`;

export const BEAT_MS = 1000;
/** A worker hangs up this long after it sent the last ping that was answered. */
export const LEASE_MS = 8000;
/** So by this long after a worker's last word, its calls are over and their places are free. */
export const LOST_MS = LEASE_MS + 2000;

/** All that a worker needs before it can take a run's calls. Every `${NAME}` in it is unexpanded. */
export interface Brief {
  runId: string;
  pack: Pack;
  /** For each of the runs that are held together. */
  channels: ChannelSpec[][];
  speech?: JsonObject;
  /** Absent when no call has audio. */
  engines: Run["speech"];
  callerModel?: string;
  /** The calls whose lines are synthesised beforehand. */
  speakers: CallJob[];
  /** By their paths on the coordinator. */
  files: Map<string, Uint8Array>;
}

export interface Order {
  job: CallJob;
  /** Indexes `Brief.channels`. */
  arm: number;
  hasWorld: boolean;
}

type OfCall<More = unknown> = { callId: string } & More;

/** `atMs` is by the coordinator's clock, and `requests` has only the new ones. */
export type WorldChange = OfCall<Pick<World, "pending" | "overLimit" | "requests"> & { atMs: number }>;

export type CoordinatorCalls = {
  ping(given: undefined): void;
  note(text: string): void;
  ready(given: undefined): void;
  unfit(reason: string): void;
  used(usage: Usage): void;
  /** Nothing, if another has the call or the run has stopped. */
  claim(given: OfCall): Promise<Order | undefined>;
  openWorld(given: OfCall): Promise<void>;
  askWorld(given: OfCall<{ tool: string; args: string }>): Promise<{ answer: ToolAnswer; tookMs: number }>;
  closeWorld(given: OfCall): Promise<Parcel<WorldEvent[]>>;
  askModel(given: OfCall<Omit<Question<unknown>, "answer"> & { schema: object }>): Promise<Reply<unknown>>;
  said(given: OfCall<{ speaker: "caller" | "agent"; text: string }>): void;
  conducted(given: OfCall<{ held: Parcel<Omit<Held, "hearing">> }>): Promise<void>;
  heard(given: OfCall<{ hearing: Parcel<Hearing> }>): Promise<void>;
  /** The worker could not finish the call, or hear it. */
  broke(given: OfCall<{ reason: string }>): void;
  /** It holds no call any more. */
  leave(given: undefined): void;
};

export type WorkerCalls = {
  join(brief: Parcel<Brief>): void;
  worldChanged(change: WorldChange): void;
  /** The run is stopping. The calls still report. */
  hangUp(given: undefined): void;
  end(given: undefined): void;
};

export type WorkerLink = Link<WorkerCalls, CoordinatorCalls>;
export type CoordinatorLink = Link<CoordinatorCalls, WorkerCalls>;
