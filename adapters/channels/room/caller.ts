import type { Producer, Router, WebRtcTransport } from "mediasoup/types";
import type { DialContext } from "../../../rig/ports/channel.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { attach, parametersOf } from "./participant.ts";

const LOOPBACK = "127.0.0.1";

/** The rig's participant. It sends and receives on one transport. */
export interface Caller {
  transport: WebRtcTransport;
  producer: Producer;
  /** Once DTLS is up. */
  wire: Promise<Wire>;
}

export function callerPeer({ clock, tap }: DialContext): Peer {
  return new Peer(clock, LOOPBACK, { tap: tap && withoutWorkerReports(tap) });
}

/** The worker answers RTCP itself. Its reports would pass for the agent's, and vouch for audio that never got there. */
function withoutWorkerReports(tap: Tap): Tap {
  return {
    media: (media) => tap.media(media),
    packet(packet) {
      if (packet.kind !== "rtcp" || packet.direction === "sent") tap.packet(packet);
    },
  };
}

/** It does not wait for the handshake, which would count towards the agent's time to answer. */
export async function seatCaller(router: Router, peer: Peer): Promise<Caller> {
  const { dtlsParameters, rtpParameters } = parametersOf(await peer.describe("offer"));
  const transport = await router.createWebRtcTransport({
    listenInfos: [{ protocol: "udp", ip: LOOPBACK }],
    iceConsentTimeout: 0,
  });
  await transport.connect({ dtlsParameters });
  const producer = await transport.produce({ kind: "audio", rtpParameters });
  await attach(peer, transport);
  return { transport, producer, wire: peer.connected() };
}
