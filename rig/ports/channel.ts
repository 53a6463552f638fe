import type { z } from "zod";
import type { Clip } from "../audio/clip.ts";
import type { Rung } from "../model/agent.ts";
import type { ChannelEvent, Health } from "../model/call.ts";
import type { Role } from "../model/copilot.ts";
import type { KeyQuirk } from "../model/injection.ts";
import type { LineSpec } from "../model/line.ts";
import type { Captured } from "../model/network.ts";
import type { CallChange, ChangeResult, HangUpCause, PickUp, TelephonyEvent } from "../model/telephony.ts";
import type { JsonObject } from "../model/values.ts";
import type { Clock } from "./clock.ts";
import type { Tap } from "./tap.ts";
import type { Tape } from "./tape.ts";
import type { Wire } from "./wire.ts";
import type { ToolAnswer } from "./world.ts";

/** The planner and the conductor read these. Nothing switches on a channel's name. */
export interface Capabilities {
  sends: "text" | "audio";
  hears: "text" | "audio";
  keys: boolean;
  /** Keys travel as RTP packets, and so can have quirks. */
  keyPackets?: boolean;
  /** The changes that its wire can make to a connected call. */
  changes?: CallChange["kind"][];
  /** The agent can ask for a transfer. */
  transfers?: boolean;
  /** A hang-up can carry a cause. */
  causes?: boolean;
  /** The agent places the calls, and the rig picks them up. */
  picksUp?: boolean;
  /** The agent can ask its caller to run tools, so the world answers them with no port of its own. */
  asksTools?: boolean;
  /** It reaches a copilot, which is fed a conversation and answers with cards. */
  copilot?: boolean;
}

/** How to find the agent, and how it can tell this call from others. */
export interface Target<Settings = unknown> {
  rung: Rung;
  /** With `${NAME}` expanded, and parsed by the protocol's schema. */
  settings: Settings;
  /** Travels as `X-Sidetone-Call`, or as the protocol's equivalent. */
  callId: string;
  from: string;
  /** Only where the channel `picksUp`. */
  pickUp?: PickUp;
}

/** A way to reach an agent. Its module is quick to load: `load` imports whatever is heavy. */
export type Protocol<Settings = unknown> = {
  /** As written after `protocol:` in an agent file. */
  name: string;
  rungs: Rung[];
  /** A strict object of the keys beside `rung` and `protocol`. It sees values after `${NAME}` is expanded. */
  settings: z.ZodType<Settings>;
  /** The key of `settings` that holds the address. */
  addressKey: string;
  /** `written` is the agent file's settings, unparsed. Only planning gives them. */
  capabilities(rung: Rung, written?: Record<string, unknown>): Capabilities;
} & (
  | { carries: "text"; load(): Promise<OpenLeg<Settings>> }
  /** The rig builds the leg over the wire, on a media thread. Its rate is known first, so that noise can be made ready. */
  | {
      carries: "audio";
      sampleRate(settings: Settings, rung: Rung): number;
      load(): Promise<Dial<Settings>>;
      /** How many calls fill a thread. Without a number they all go on one, as those that share a port or a registration must. */
      callsPerThread?(settings: Settings): number | undefined;
      /** Where it serves the `text` rung, or a copilot, as well. */
      loadText?(): Promise<OpenLeg<Settings>>;
    }
);

/**
 * Resolves at the moment of answer. It rejects, having freed everything, with a `RigError` of code `unreachable`,
 * `rejected` or `protocol` within `CONNECT_TIMEOUT_MS`, or `interrupted` as soon as `signal` aborts.
 */
export type Dial<Settings> = (target: Target<Settings>, context: DialContext) => Promise<Wire>;
/** Fails as `Dial` does. */
export type OpenLeg<Settings> = (target: Target<Settings>, context: DialContext) => Promise<Leg>;

export interface DialContext {
  clock: Clock;
  signal: AbortSignal;
  /** Every wire that carries packets shows them here. */
  tap?: Tap;
}

export interface LegOptions {
  line: LineSpec;
  /** Lines that a step may change to, so that their noise is ready beforehand. */
  laterLines?: LineSpec[];
  seed: number;
}

/** Where a call's packets wait to be read. */
export interface PacketKeeper {
  tape: Tape;
  /** Where a call has packets, this is called once, before `open` rejects or the leg's `close` resolves. */
  onWhole(read: () => Captured | undefined): void;
}

/** One of the agent's channels, ready to be dialled. */
export interface Channel {
  readonly capabilities: Capabilities;
  open(
    call: Pick<Target, "callId" | "from" | "pickUp">,
    options: LegOptions,
    signal: AbortSignal,
    packets?: PacketKeeper,
  ): Promise<Leg>;
}

/** When a clip starts. */
export type Cue =
  | { when: "now" }
  | { when: "at"; atMs: number }
  /** Now, unless the agent is speaking: then the clip is `withheld`. */
  | { when: "quiet" }
  /** This long after the start of the sound that the agent is making, or else of its next. */
  | { when: "agent-speaks"; afterMs: number };

/** What a copilot is told. Audio comes a frame at a time. */
export type Feed =
  | { type: "context"; context: JsonObject }
  | { type: "utterance"; speaker: Role; text: string }
  | ({ type: "audio" } & Record<Role, Int16Array>);

export type Action =
  | { type: "feed"; feed: Feed }
  | { type: "text"; text: string }
  | { type: "keys"; keys: string; quirk?: KeyQuirk }
  /** Withholds a clip that has not started. */
  | { type: "cancel-cue" }
  /** Takes effect with the next frame. It is one of the leg's `laterLines`, or its first line. */
  | { type: "line"; line: LineSpec }
  /** One at a time. A `changed` follows. */
  | { type: "change"; change: CallChange }
  /** Tells the agent how a transfer fares, as a SIP status. `index` counts the call's `transfer-asked` events. */
  | { type: "transfer-status"; index: number; status: number }
  /** `index` counts the call's `tool-asked` events. */
  | { type: "tool-answer"; index: number; answer: ToolAnswer }
  | { type: "hang-up"; cause?: HangUpCause };

/** Times are milliseconds from the leg's `originMs`. */
export type LegEvent =
  | ChannelEvent
  | Extract<TelephonyEvent, { type: "held" | "rang" }>
  | { type: "changed"; atMs: number; result: ChangeResult }
  | { type: "transfer-asked"; atMs: number; target: string }
  | { type: "tool-asked"; tool: string; args: string }
  /** Live edges of the agent's sound. They steer the caller; reported figures come from the record. */
  | { type: "sound-started"; atMs: number }
  | { type: "sound-stopped"; atMs: number }
  /** The clip, text or keys that were last handed to the leg began to go out. Exactly one of these two follows each. */
  | { type: "sending"; atMs: number; endMs: number; meantAtMs?: number }
  | { type: "withheld"; atMs: number }
  /** The next samples of each track. `heard` is brought up to date before every `sound-stopped`, and all before `ended`. */
  | { type: "chunk"; caller: Int16Array; sent: Int16Array; heard: Int16Array }
  | LegEnded;

export interface LegEnded {
  type: "ended";
  atMs: number;
  by: "caller" | "agent";
  /** Some channels only learn that they are `unreachable` or `rejected` from their first message. */
  how: "hung-up" | "lost" | "protocol" | "unreachable" | "rejected" | "rig-fault";
  detail: string;
  cause?: HangUpCause;
  health: Health;
}

/** The caller's end of a connected call. */
export interface Leg {
  /** The moment of answer, by the clock. */
  readonly originMs: number;
  /** Absent on `text`. */
  readonly sampleRate?: number;
  /** Present where the agent cannot speak first: the words that draw out its greeting. */
  readonly hello?: string;
  /** Exactly one `ended`, always last. */
  readonly events: AsyncIterable<LegEvent>;
  /** A whole clip at the leg's sample rate, and when to start it. One at a time. */
  play(clip: Clip, cue: Cue): void;
  /** Resolves once the action is under way. What comes of it is an event. */
  act(action: Action): Promise<void>;
  /** Hangs up if need be, and frees everything. Repeatable. */
  close(): Promise<void>;
}
