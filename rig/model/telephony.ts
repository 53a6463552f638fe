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
  /** The far end's final SIP status. Absent if none came, or none was needed. */
  status?: number;
  /** In the far end's answer, and so from its side. */
  direction?: Direction;
  /** The one in use afterwards. */
  codec?: Codec;
  /** For a person. */
  detail: string;
}

export const TRANSFER_OUTCOMES = ["answered", "busy", "unanswered"] as const;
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
}
