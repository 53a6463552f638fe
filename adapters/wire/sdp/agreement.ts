import type { Codec, Direction } from "../../../rig/model/telephony.ts";
import type { SrtpKey } from "../rtp/srtp.ts";
import type { Endpoint } from "../sip/network.ts";
import type { MediaSection } from "./description.ts";
import type { Payload } from "./payloads.ts";

/** What an offer and its answer settled. */
export interface Agreement {
  remote: Endpoint;
  /** The same as `remote` where RTCP shares RTP's port. */
  remoteRtcp: Endpoint;
  rtcpMux: boolean;
  /** The far end's, from its side. */
  direction: Direction;
  /** The far end, by its own wish, wants no audio. */
  held: boolean;
  sending: boolean;
  receiving: boolean;
  /** What to send with. */
  audio: Payload & { name: Codec };
  keys: Payload | undefined;
  comfortNoise: Payload | undefined;
  packetMs: number;
  srtp: { ours: SrtpKey; theirs: SrtpKey } | undefined;
}

export const sends = (direction: Direction) => direction === "sendrecv" || direction === "sendonly";
export const receives = (direction: Direction) => direction === "sendrecv" || direction === "recvonly";

/** As much of the `wanted` direction as the far end's allows (RFC 3264 §6.1). */
export function directionFacing(theirs: Direction, wanted: Direction): Direction {
  const receiving = receives(wanted) && sends(theirs);
  if (sends(wanted) && receives(theirs)) return receiving ? "sendrecv" : "sendonly";
  return receiving ? "recvonly" : "inactive";
}

/** An address of all zeros is the older way to say hold (§8.4). */
export function isAddress(host: string): boolean {
  return host !== "0.0.0.0" && host !== "::";
}

export function isListening({ direction, host }: MediaSection): boolean {
  return receives(direction) && isAddress(host);
}

/** The longest packet that the codec can make within the wish and the limit, or else its shortest. */
export function packetMsFor(codec: Codec, wishMs: number, limitMs = wishMs): number {
  const possible = codec === "opus" ? [60, 40, 20] : [60, 50, 40, 30, 20];
  return possible.find((ms) => ms <= wishMs && ms <= limitMs) ?? 10;
}

/** RFC 3605, or else the port above RTP's. */
export function rtcpEndpoint({ host, port, rtcp }: MediaSection): Endpoint {
  return { host: rtcp?.host ?? host, port: rtcp?.port ?? Math.min(port + 1, 0xffff) };
}
