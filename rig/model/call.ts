import type { ChannelSummary } from "./agent.ts";
import type { CardEvent, ContextEvent, Role } from "./copilot.ts";
import type { Cause } from "./errors.ts";
import type { Source } from "./imported.ts";
import type { Interrupt, Sound } from "./injection.ts";
import type { Language } from "./language.ts";
import type { CallLimits } from "./limits.ts";
import type { LineSpec } from "./line.ts";
import type { NetworkEvidence } from "./network.ts";
import type { CallerSpec, Style, WorldSpec } from "./pack.ts";
import type { Earlier } from "./replay.ts";
import type { HangUpCause, TelephonyEvent } from "./telephony.ts";
import type { Json, JsonObject } from "./values.ts";
import type { BackEndEvent, BackEndUse } from "./world.ts";

/** Milliseconds from the start of the recording, which is the moment of answer. */
export interface Span {
  startMs: number;
  endMs: number;
}

/** What tells one call of a run from the others. */
export interface CallKey {
  scenario: string;
  channel: string;
  style: Style;
  line: string;
  /** Counts from 1. */
  repeat: number;
}

/** The calls that differ only in their repeat. */
export type Cell = Omit<CallKey, "repeat">;

/** All that is needed to hold one call. Plain JSON, with no key and no check in it. */
export interface CallJob {
  id: string;
  key: CallKey;
  seed: number;
  channel: ChannelSummary;
  caller: CallerSpec;
  /** The caller ID. */
  from: string;
  line: LineSpec;
  /** The pack's world with the scenario's laid over it. Absent when the rig serves no tools. */
  world?: WorldSpec;
  /** Present when a real back end stands behind the tools. */
  backEnd?: BackEndUse;
  /** The world has no port, so the agent can reach it only over this channel. */
  portless?: boolean;
  /** The channel would show a transfer, and the cause of a hang-up. */
  seesTransfers?: boolean;
  seesCauses?: boolean;
  /** The caller takes its turns by energy alone, and nothing is recognised until the call is over. */
  transcribedAfter?: boolean;
  /** In a load test: how many calls are kept live at once while this one is made. */
  atOnce?: number;
  today: string;
  /** Absent means English. */
  language?: Language;
  limits: CallLimits;
  /** Present when the caller says again what was said in a stored call. */
  replay?: Earlier;
}

export interface CallerTurnEvent {
  type: "caller-turn";
  atMs: number;
  /** Equals `atMs` for text. */
  endMs: number;
  /** `hello` draws out a greeting or an overdue answer, and is no step of the scenario. */
  kind: "say" | "keys" | "play" | "hello";
  text: string;
  /** False for a final step, whose answer is optional. */
  expectsAnswer: boolean;
  /** Present when the step was meant to interrupt. `meantAtMs` is absent if the agent never gave it a cue. */
  interrupt?: { meantAtMs?: number; from?: Interrupt["from"] };
  /** A model wrote it. */
  improvised?: boolean;
  /** Who spoke, in a conversation that a copilot listens to. */
  role?: Role;
  cue?: string;
}

/** What a model proposed for the caller, and why it was not spoken. There is no `text` if its answer could not be read. */
export interface Rejection {
  text?: string;
  hangUp?: boolean;
  why: string;
}

/** Whether an improvising caller played its part. */
export interface Review {
  detail: string;
  /** `line` is the first of its improvised lines that cannot be trusted, counting from 0. */
  doubt?: { cause: Cause; line: number };
}

export type CallerNote =
  | ({ type: "caller-rejection"; atMs: number } & Rejection)
  | ({ type: "caller-review"; atMs: number } & Review)
  /** From `atMs` the caller waited for its model or its voice, and `byMs` later the agent went on without it. */
  | { type: "caller-late"; atMs: number; byMs: number };

/** A sound of the caller's that is no turn, or an interjection whose cue never came. */
export interface InjectionEvent {
  type: "injection";
  /** When it began to go out. If it was not `sent`, the end of the call. */
  atMs: number;
  endMs: number;
  kind: Sound | "interruption";
  sent: boolean;
  meantAtMs?: number;
  from?: Interrupt["from"];
}

export interface ToolEvent {
  type: "tool";
  /** When the request arrived and the state changed. */
  atMs: number;
  /** When it was answered. */
  endMs: number;
  tool: string;
  args: Json;
  status: number;
  result: Json;
  /** The whole state afterwards, when this request changed it. */
  state?: JsonObject;
  /** How the arguments broke the tool's JSON Schema. Such a request is refused. */
  invalid?: string;
  /** The agent asked for it over its channel. */
  asked?: boolean;
}

/** A tool request that fitted no call, while this call could have been its owner. */
export interface UnclaimedEvent {
  type: "unclaimed-request";
  atMs: number;
  tool: string;
}

/** An agent's own account of a tool call. Whatever it withholds is absent. */
export interface ToolClaim {
  /** Joins the claims about one tool call. */
  id?: string;
  tool?: string;
  args?: Json;
  result?: Json;
  stage: "started" | "done" | "failed" | "cancelled";
}

/** What the agent says of itself, over its channel or at `POST /events`. */
export type ClaimEvent =
  /** One that is `posted` came to `POST /events`. */
  | ({ type: "agent-tool"; atMs: number; posted?: boolean } & ToolClaim)
  /** A guard, route or fallback fired. */
  | { type: "mechanism"; atMs: number; name: string; detail?: string };

/** What a channel reports, and the record keeps as it came. */
export type ChannelEvent =
  /** The agent's answer on `text`; on any other rung, the words that it meant to speak. */
  | {
      type: "agent-text";
      atMs: number;
      text: string;
      /** An earlier text, which this one replaces on the record. */
      corrects?: string;
      /** Only from an imported transcript. */
      endMs?: number;
    }
  /** What the agent says that it heard. */
  | { type: "agent-heard"; atMs: number; text: string }
  /** The agent discarded audio that was yet to be played. */
  | { type: "clear"; atMs: number; droppedMs: number }
  | { type: "agent-key"; atMs: number; key: string }
  | ClaimEvent
  | CardEvent
  /** One line of protocol, for a person to read. Before the answer, `atMs` is negative. */
  | { type: "signal"; atMs: number; direction: "sent" | "received"; summary: string };

export type CallEvent =
  | CallerTurnEvent
  /** The caller kept quiet on purpose. It ends early when the agent speaks. */
  | { type: "caller-silence"; atMs: number; endMs: number; plannedMs: number }
  | CallerNote
  | InjectionEvent
  /** A step changed the line. */
  | { type: "line"; atMs: number; line: LineSpec }
  /** Words in a mono recording, which could be either side's. */
  | { type: "speech"; atMs: number; endMs: number; text: string }
  | ToolEvent
  | UnclaimedEvent
  | BackEndEvent
  | TelephonyEvent
  | ContextEvent
  | ChannelEvent;

export type EndReason =
  /** The scenario ran to its end. */
  | "completed"
  // The agent's doing.
  | "rejected"
  | "dropped"
  | "mute"
  | "unintelligible"
  | "endless"
  | "no-progress"
  | "protocol"
  /** The call reached a limit of length, turns or tool requests. */
  | "limit"
  /** The caller had no fitting reply. */
  | "caller-lost"
  /** An improvising caller had no model, or one that refused it for good. */
  | "no-model"
  | "unreachable"
  /** The run had stopped dialling this channel. */
  | "not-dialled"
  | "interrupted"
  | "rig-fault";

export interface Ending {
  atMs: number;
  /** Who hung up. Absent when the call never connected. */
  by?: "caller" | "agent";
  reason: EndReason;
  /** What happened, and the cure if there is one, for a person. */
  detail: string;
  /** As the side that hung up gave it. */
  cause?: HangUpCause;
  /** The wait that a busy service asked for, when it turned the call away. */
  retryAfterMs?: number;
}

/** A stretch in which the rig's media clock stood still for longer than it should have. */
export type Stall = Span;

export interface Health {
  /** The furthest that the media clock ran behind. On text, the thread that timed it, in a load test or once it has lost a second. */
  maxLateMs: number;
  stalls: Stall[];
  /** The share of the machine's processor time that was in use during the call, and when all of it was. */
  host?: { busyShare: number; saturated: Span[] };
}

/** Three tracks of equal length on one clock. */
export interface Tracks {
  sampleRate: number;
  /** The caller's clean speech. */
  caller: Int16Array;
  /** What was sent, after the line. */
  sent: Int16Array;
  /** What reached the caller's ear. */
  heard: Int16Array;
}

/** The `sidetone worker` that held an attempt. */
export interface WorkerNote {
  name: string;
  labels: string[];
  /** The most by which the world's events can be out on the call's timeline, since another clock timed them. */
  clockErrorMs?: number;
}

/** A record without its audio. Plain JSON. */
export interface CallLog {
  origin: "simulated" | "imported" | "replayed";
  /** Present when it was imported. */
  source?: Source;
  job: CallJob;
  /** Counts from 1. */
  attempt: number;
  /** When it was dialled. ISO 8601. */
  startedAt: string;
  /** For estimates: how long it held one of the run's places, and whether the world had yet to tell its channel's calls apart. */
  pace?: { heldMs: number; alone?: true };
  /** Absent when the run held it itself. */
  worker?: WorkerNote;
  /** In order of `atMs`. */
  events: CallEvent[];
  health: Health;
  ending: Ending;
  /** Absent on channels with no packets. */
  network?: NetworkEvidence;
}

/** What one attempt left. It never changes. */
export interface CallRecord extends CallLog {
  /** Absent on `text`, and when the call never connected. */
  tracks?: Tracks;
  /** Present with `network`. */
  pcap?: Uint8Array;
}
