import type { Codec } from "../model/telephony.ts";

export interface TapEndpoint {
  /** An IP address, with no brackets. */
  host: string;
  port: number;
}

export interface TappedPacket {
  kind: "sip" | "rtp" | "rtcp";
  direction: "sent" | "received";
  local: TapEndpoint;
  remote: TapEndpoint;
  /** One whole message or packet, decrypted. It may hold secrets, and may be reused once `packet` returns. */
  bytes: Uint8Array;
}

/** What offer and answer settled. */
export interface TappedMedia {
  codec: Codec;
  /** Every payload type that may be sent or received. */
  types: { type: number; name: Codec | "telephone-event" | "CN"; clockRate: number }[];
  packetMs: number;
  encryption: "none" | "sdes" | "dtls";
  /** Whether each way is meant to carry audio now. On hold it is not. */
  sending: boolean;
  receiving: boolean;
}

/** Sees one call's packets the moment that they go or come, from the first of dialling to the last of hanging up. */
export interface Tap {
  packet(packet: TappedPacket): void;
  /** At each agreement, and so again after a hold or a change of codec. */
  media(media: TappedMedia): void;
}
