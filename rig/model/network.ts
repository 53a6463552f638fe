import type { Span } from "./call.ts";
import type { Codec } from "./telephony.ts";

/** What offer and answer settled, from `atMs` until the next agreement. */
export interface MediaAgreement {
  atMs: number;
  codec: Codec;
  packetMs: number;
  encryption: "none" | "sdes" | "dtls";
  /** Whether each way is meant to carry audio. On hold it is not. */
  sending: boolean;
  receiving: boolean;
}

/** What the route did to the packets that went one way. */
export interface Quality {
  /** The packets that the figures rest on, with those that were lost. */
  expected: number;
  lost: number;
  /** RFC 3550's running estimate: its mean and its peak. */
  jitterMs?: number;
  maxJitterMs?: number;
  /** An E-model estimate from these figures. Nobody listened. */
  estimatedMos: number;
}

/** A stretch in which audio was agreed, and no packet got through. */
export interface Outage extends Span {
  /** The sender says that it sent packets meanwhile. */
  sent: boolean;
}

export interface FromAgent {
  packets: number;
  /** Absent when no packet came. */
  quality?: Quality;
  /** Each lasted until the call ended or was put on hold. A sender that suppresses silence has them too. */
  outages: Outage[];
}

export interface ToAgent {
  packets: number;
  /** Packets that the rig's own line dropped. They are no part of `quality`. */
  droppedByLine: number;
  /** Of the packets as they left: the line's jitter and the rig's own. The far end's figure includes it. */
  sentJitterMs?: number;
  /** How many RTCP reports the far end sent. */
  reports: number;
  /** From the far end's RTCP. Absent when it reported nothing on our packets. */
  quality?: Quality;
  /** Each lasted until the far end's last report. */
  outages: Outage[];
}

export interface SipMessage {
  atMs: number;
  direction: "sent" | "received";
  /** The address and port at the other end. */
  peer: string;
  /** Such as `INVITE` or `200 OK (INVITE)`. */
  title: string;
  /** The whole message, with its secrets masked. */
  text: string;
  /** The same message had gone this way before. */
  resent?: boolean;
}

/** What the packets of a call show. Plain JSON. In a call that never connected, times count back from when it failed. */
export interface NetworkEvidence {
  placedBy: "caller" | "agent";
  /** When dialling began. */
  dialledAtMs: number;
  /** From dialling to the first ringing, progress or final response. Only where the rig dials by SIP. */
  postDialMs?: number;
  /** From dialling to the answer. Only where the rig dials. */
  answerMs?: number;
  /** How long the rig itself stood still while it dialled. */
  dialStallMs: number;
  /** From the answer to the first packet of audio, which may be silent. */
  firstPacketMs?: number;
  /** How long before the answer, or the failure, audio began to come. */
  earlyMediaMs?: number;
  media: MediaAgreement[];
  fromAgent: FromAgent;
  toAgent: ToAgent;
  /** The median of those that RTCP measured. */
  roundTripMs?: number;
  sip: SipMessage[];
  /** The capture was full from here on, and the figures stop here. */
  fullAtMs?: number;
}

/** All that a call's packets leave in its record. */
export interface Captured {
  network: NetworkEvidence;
  pcap: Uint8Array;
}

export const WAYS = ["fromAgent", "toAgent"] as const;
export type Way = (typeof WAYS)[number];
/** A limit for each way that is to be checked. */
export type WayLimits = Partial<Record<Way, number>>;

/** Checks on what the packets of a call show. */
export type NetworkRule =
  | { kind: "ringsWithin"; limitMs: number }
  | { kind: "picksUpWithin"; limitMs: number }
  | { kind: "firstAudioWithin"; limitMs: number }
  | { kind: "codec"; codecs: Codec[] }
  | { kind: "encrypted" }
  | { kind: "lossUnder"; limitShares: WayLimits }
  | { kind: "jitterUnder"; limitsMs: WayLimits }
  | { kind: "roundTripUnder"; limitMs: number }
  | { kind: "twoWayAudio" }
  | { kind: "mosAtLeast"; least: WayLimits };
