import type { Rung } from "../model/agent.ts";
import type { ToolClaim } from "../model/call.ts";
import type { KeyQuirk } from "../model/injection.ts";
import type { CallChange, ChangeResult, HangUpCause, RingOutcome } from "../model/telephony.ts";
import type { ToolAnswer } from "./world.ts";

/** Every wire is sent one frame of this length at a time. */
export const FRAME_MS = 20;

export interface MediaPacket {
  ssrc: number;
  /** 16 bits, and wraps. */
  sequence: number;
  /** 32 bits, in ticks of the decoder's `clockRate`, and wraps. */
  timestamp: number;
  /** Empty for a packet that only takes up a sequence number, such as a key or comfort noise. */
  payload: Uint8Array;
}

/** Gives audio at the wire's sample rate. It is called in sequence order. */
export interface Decoder {
  readonly clockRate: number;
  /** How far the codec's output lags its input. */
  readonly delayMs: number;
  /** Returns no samples for a payload that it cannot read. */
  decode(payload: Uint8Array): Int16Array;
  conceal(sampleCount: number): Int16Array;
}

/** What comes from the far end, the moment that it arrives. */
export type WireInput =
  /** Audio to queue and play in order, however fast it comes. */
  | { type: "stream"; samples: Int16Array }
  /** Audio to place by its timestamp. */
  | { type: "packet"; packet: MediaPacket; decoder: Decoder }
  /** Discard what is queued. */
  | { type: "clear" }
  /** Call `reached` once the audio queued so far has been played or discarded. */
  | { type: "mark"; reached(): void }
  /**
   * `corrects` is an earlier text, which this one replaces because the agent was cut short.
   * `tookMs` is how long ago it began, where its words came at the pace of speech.
   */
  | { type: "text"; text: string; corrects?: string; tookMs?: number }
  /** What the agent says that it heard. */
  | { type: "transcript"; text: string }
  /** The agent ran a tool by itself, and says so. */
  | { type: "tool-claim"; claim: ToolClaim }
  /** The agent asks its caller to run a tool. `args` is JSON as the agent wrote it. `answer` is called at most once. */
  | { type: "tool-call"; tool: string; args: string; answer(answer: ToolAnswer): void }
  /** Once for each press. */
  | { type: "key"; key: string }
  /** Each of the packets that make up a press, where keys travel as RTP. */
  | { type: "key-packet"; key: string; timestamp: number; marker: boolean }
  /** A line of protocol with no secret in it. `atMs` is by the clock. */
  | { type: "signal"; atMs: number; direction: "sent" | "received"; summary: string }
  /**
   * The far end asks for the call to be transferred to `target`, a `sip:` or `tel:` URI, and the request has been
   * accepted. `report` tells it how the new call fares, as a SIP status. The first of 200 or more is the last.
   */
  | { type: "transfer"; target: string; report(status: number): void }
  /** The far end has put the call on hold, or taken it off. */
  | { type: "held"; held: boolean }
  /** Where the rig picks up: a call that the far end placed has stopped ringing. Both times are by the clock. */
  | { type: "rang"; atMs: number; endMs: number; outcome: RingOutcome }
  /**
   * Comes at most once, last, and not after `hangUp`. `hung-up` is the protocol's way to end a call,
   * `lost` is a connection that broke, and `protocol` is a far end that broke the rules or a limit.
   * A socket can only be `rejected` after it has opened, and `unreachable` is a platform that then refused the account
   * or the settings. `rig-fault` is a part of the rig that failed.
   */
  | {
      type: "ended";
      how: "hung-up" | "lost" | "protocol" | "rejected" | "unreachable" | "rig-fault";
      detail: string;
      cause?: HangUpCause;
    };

/** One end of a connected voice call, with its protocol hidden. Both the dialling and the answering end are one. */
export interface Wire {
  readonly sampleRate: number;
  /** How far the encoder delays the audio that it is given. */
  readonly sendDelayMs: number;
  /** Whether frames travel as datagrams, which can be lost or overtaken, or over an ordered stream. */
  readonly carrier: "packets" | "stream";
  /** Call it once. What arrived earlier is delivered first. */
  listen(listener: (input: WireInput) => void): void;
  /**
   * Encodes and numbers one frame, and returns the function that sends it, so that a line can lose or delay it.
   * `index` counts frames from the start of the call; a skipped index is a frame that was never sent.
   */
  pack(frame: Int16Array, index: number): () => void;
  /** Presses a key from the next frame on. Keys never overlap. Absent where this call cannot carry keys. */
  pressKey?(key: string, lengthMs: number, quirk?: KeyQuirk): void;
  /** The caller's words on `spoken`, or the words that an agent means to speak. */
  sendText?(text: string): void;
  /** Tells the caller what the agent heard. */
  sendTranscript?(text: string): void;
  /** Tells the far end to discard the audio that it has queued. */
  clear?(): void;
  /** Resolves when the far end has answered, or has had its time to. It never rejects. */
  change?(change: CallChange): Promise<ChangeResult>;
  /** Asks the far end to transfer the call. Resolves to the new call's final SIP status, or to that of a refusal. */
  transfer?(target: string): Promise<number>;
  /** Ends the call politely if it is still up, and frees everything. Repeatable, bounded in time, and never throws. */
  hangUp(cause?: HangUpCause): Promise<void>;
}

/** A call that is ringing at an answering end. */
export interface IncomingCall {
  readonly rung: Rung;
  /** The value for `X-Sidetone-Call`. */
  readonly callId?: string;
  readonly from?: string;
  answer(): Promise<Wire>;
  reject(): void;
}
