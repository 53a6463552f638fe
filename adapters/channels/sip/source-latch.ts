import { BlockList, isIPv6 } from "node:net";
import type { RtpPacket } from "../../wire/rtp/packet.ts";
import { type Endpoint, sameEndpoint } from "../../wire/sip/network.ts";

/** Packets in sequence that show an unannounced source to be a stream (after RFC 3550 §A.1). */
const PROBATION_PACKETS = 3;

const PRIVATE = new BlockList();
PRIVATE.addSubnet("10.0.0.0", 8);
PRIVATE.addSubnet("100.64.0.0", 10);
PRIVATE.addSubnet("172.16.0.0", 12);
PRIVATE.addSubnet("192.168.0.0", 16);
PRIVATE.addSubnet("fc00::", 7, "ipv6");

/**
 * Decides whose RTP belongs to the call. The address in the far end's SDP always does. Until it is heard, one other
 * port may take its place, on that host or the one that signalled, as some agents send and receive on different ports.
 * A packet that SRTP has shown to be `genuine` may come from any host.
 */
export class SourceLatch<Arrival extends { packet: RtpPacket }> {
  /** Where the far end is really heard from, if its SDP gave an address behind NAT (RFC 4961). */
  beyondNat: Endpoint | undefined;
  readonly #signallingHost: string;
  #announced: Endpoint | undefined;
  #latched: Endpoint | undefined;
  #settled = false;
  #candidate: { source: Endpoint; packets: Arrival[] } | undefined;

  constructor(signallingHost: string) {
    this.#signallingHost = signallingHost;
  }

  /** The old source is still heard until the new one starts. */
  announce(source: Endpoint): void {
    if (sameEndpoint(source, this.#announced)) return;
    this.#settled = false;
    this.beyondNat = undefined;
    this.#announced = source;
  }

  /** The packets that this one lets into the call. */
  admit(arrival: Arrival, source: Endpoint, genuine: boolean): Arrival[] {
    if (sameEndpoint(source, this.#announced)) return this.#latch(source, [arrival]);
    if (sameEndpoint(source, this.#latched)) return [arrival];
    const isKnown = genuine || source.host === this.#announced?.host || source.host === this.#signallingHost;
    if (this.#settled || !isKnown) return [];

    const earlier = this.#candidate && sameEndpoint(source, this.#candidate.source) ? this.#candidate.packets : [];
    const [last, { packet }] = [earlier.at(-1)?.packet, arrival];
    const follows = last?.ssrc === packet.ssrc && ((last.sequence + 1) & 0xffff) === packet.sequence;
    const packets = follows ? [...earlier, arrival] : [arrival];
    this.#candidate = { source, packets };
    return packets.length < PROBATION_PACKETS ? [] : this.#latch(source, packets);
  }

  #latch(source: Endpoint, packets: Arrival[]): Arrival[] {
    const host = this.#announced?.host ?? source.host;
    this.beyondNat = host !== source.host && PRIVATE.check(host, isIPv6(host) ? "ipv6" : "ipv4") ? source : undefined;
    this.#latched = source;
    this.#settled = true;
    this.#candidate = undefined;
    return packets;
  }
}
