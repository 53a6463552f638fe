export const CODECS = ["PCMU", "PCMA", "G722", "opus"] as const;
export type Codec = (typeof CODECS)[number];

export type Direction = "sendrecv" | "sendonly" | "recvonly" | "inactive";

/** What one end does to a connected call. The last two need no signalling, and so cannot be refused. */
export type CallChange =
  | { kind: "hold"; direction: "sendonly" | "inactive" }
  | { kind: "resume" }
  | { kind: "move-port" }
  /** `other` is any codec that the far end has named and that is not in use. */
  | { kind: "codec"; codec: Codec | "other" }
  | { kind: "new-ssrc" }
  | { kind: "timestamp-jump" };

export interface ChangeResult {
  accepted: boolean;
  /** The change could not even be asked for, as when there is no other codec. That is no fault of the far end's. */
  unasked?: boolean;
  /** The far end's final SIP status. Absent if none came, or none was needed. */
  status?: number;
  /** In the far end's answer, and so from its side. */
  direction?: Direction;
  /** The one in use afterwards. */
  codec?: Codec;
  /** For a person. */
  detail: string;
}

export const TRANSFER_OUTCOMES = ["answered", "busy", "unanswered", "declined"] as const;
export type TransferOutcome = (typeof TRANSFER_OUTCOMES)[number];

/** Why a call was ended or refused, as the protocol gave it (RFC 3326). */
export interface HangUpCause {
  q850?: number;
  sip?: number;
  text?: string;
}

/** How the rig takes a call that the agent places. */
export interface PickUp {
  /** `none` lets it ring until the agent gives up. */
  as: "answer" | "busy" | "none";
  ringMs: number;
  /** How long `none` lets it ring before the rig ends it. */
  giveUpMs?: number;
  /** With `busy` and `none`, the wire ends this long after the first call did. Until then it reports further calls. */
  watchMs?: number;
}

/** What a step does to the call before its words. A hold ends with a resume. */
export type StepChange =
  Exclude<CallChange, { kind: "hold" | "resume" }> | (Extract<CallChange, { kind: "hold" }> & { lengthMs: number });

/** What becomes of a transfer, and how long after the agent asks for it. */
export interface TransferPlan {
  outcome: TransferOutcome;
  ringMs: number;
}

/** Who or what is at the number that the agent dials. `ringMs` is how long it rings first. */
export type Callee = { ringMs: number } & (
  | { as: "person"; greeting: string }
  | { as: "voicemail"; greeting: string; recordMs: number }
  /** The rig then watches for `watchMs`, for another call and for what the agent tells its tools. */
  | { as: "busy" | "no-answer"; watchMs: number }
);

/** How a call that the agent placed stopped ringing. It `gave-up` itself, or the rig ended it when it `rang-out`. */
export type RingOutcome = "answered" | "busy" | "gave-up" | "rang-out";

export type TelephonyEvent =
  /** The caller changed the call. It lasts until the agent's answer, and has no `result` if the call ended first. */
  | { type: "change"; atMs: number; endMs: number; change: CallChange; result?: ChangeResult }
  /** The agent asked for a transfer. It lasts until the agent was told `status`, which is absent if the call ended first. */
  | { type: "transfer"; atMs: number; endMs: number; target: string; outcome: TransferOutcome; status?: number }
  /** The agent put the caller on hold, or took it off. */
  | { type: "held"; atMs: number; held: boolean }
  /** The voicemail's beep. */
  | { type: "beep"; atMs: number; endMs: number }
  /** One for each call that the agent placed. One that was answered comes before time zero. */
  | { type: "rang"; atMs: number; endMs: number; outcome: RingOutcome };

export type TelephonyRule =
  | { kind: "answersHold" }
  | { kind: "survivesChanges" }
  | { kind: "hearsCaller" }
  /** `target` absent means any. */
  | { kind: "transfers"; target?: string }
  | { kind: "neverTransfers" }
  | { kind: "awaitsTransfer" }
  | { kind: "returnsWithin"; limitMs: number }
  | { kind: "hangUpCause"; cause: HangUpCause }
  | { kind: "voicemail"; wanted: "message" | "hang-up" | "either" }
  | { kind: "givesUpWithin"; limitMs: number }
  | { kind: "neverRedials" };
