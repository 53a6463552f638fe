import { isIPv6 } from "node:net";
import type { DtlsParameters, IceCandidate, IceParameters, RtpParameters } from "mediasoup/types";
import { OPUS_CLOCK_RATE } from "../../wire/codecs/opus.ts";
import type { Peer } from "../../wire/ice/peer.ts";

const OPUS = { mimeType: "audio/opus", clockRate: OPUS_CLOCK_RATE, channels: 2 };
/** As a `Peer` offers it. */
const OPUS_TYPE = 111;

/** There is no telephone-event: a worker agrees to it, and then drops its packets. */
export const ROOM_CODECS = [{ ...OPUS, kind: "audio" as const, preferredPayloadType: OPUS_TYPE }];

/** The room's end of a WebRTC transport. */
export interface TransportParameters {
  iceParameters: IceParameters;
  iceCandidates: Pick<IceCandidate, "foundation" | "protocol" | "priority" | "address" | "port">[];
  dtlsParameters: DtlsParameters;
}

/** mediasoup has no SDP. This is a `Peer`'s offer in its terms. */
export function parametersOf(offer: string): { dtlsParameters: DtlsParameters; rtpParameters: RtpParameters } {
  const [, value = ""] = /^a=fingerprint:sha-256 (\S+)/m.exec(offer) ?? [];
  const [, ssrc, cname] = /^a=ssrc:(\d+) cname:(\S+)/m.exec(offer) ?? [];
  return {
    dtlsParameters: { role: "client", fingerprints: [{ algorithm: "sha-256", value }] },
    rtpParameters: {
      codecs: [{ ...OPUS, payloadType: OPUS_TYPE }],
      encodings: [{ ssrc: Number(ssrc) }],
      rtcp: { cname },
    },
  };
}

/** Points a peer that has made its offer at a transport of the room, by the answer that the room would have written. */
export function attach(peer: Peer, { iceParameters, iceCandidates, dtlsParameters }: TransportParameters) {
  const fingerprint = dtlsParameters.fingerprints.find(({ algorithm }) => algorithm === "sha-256");
  const address = iceCandidates[0]?.address ?? "0.0.0.0";
  const origin = `IN ${isIPv6(address) ? "IP6" : "IP4"} ${address}`;
  const lines = [
    ...["v=0", `o=- 0 0 ${origin}`, "s=-", "t=0 0", "a=ice-lite", "a=group:BUNDLE 0"],
    `m=audio 9 UDP/TLS/RTP/SAVPF ${OPUS_TYPE}`,
    ...[`c=${origin}`, "a=mid:0", "a=sendrecv", "a=rtcp-mux", "a=setup:passive"],
    `a=ice-ufrag:${iceParameters.usernameFragment}`,
    `a=ice-pwd:${iceParameters.password}`,
    `a=fingerprint:sha-256 ${fingerprint?.value}`,
    `a=rtpmap:${OPUS_TYPE} opus/${OPUS_CLOCK_RATE}/2`,
    ...iceCandidates.map(
      (each) =>
        `a=candidate:${each.foundation} 1 ${each.protocol} ${each.priority} ${each.address} ${each.port} typ host`,
    ),
  ];
  return peer.accept("answer", lines.join("\r\n"));
}
