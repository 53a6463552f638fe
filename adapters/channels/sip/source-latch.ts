import type { RtpPacket } from "../../wire/rtp/packet.ts";
import { type Endpoint, sameEndpoint } from "../../wire/sip/network.ts";

/** Packets in sequence that show an unannounced source to be a stream (after RFC 3550 §A.1). */
const PROBATION_PACKETS = 3;

/**
 * Decides whose RTP belongs to the call. The address in the far end's SDP always does. Until it is heard, one other
 * port may take its place, on that host or the one that signalled, as some agents send and receive on different ports.
 */
export class SourceLatch {
  readonly #signallingHost: string;
  #announced: Endpoint | undefined;
  #latched: Endpoint | undefined;
  #settled = false;
  #candidate: { source: Endpoint; packets: RtpPacket[] } | undefined;

  constructor(signallingHost: string) {
    this.#signallingHost = signallingHost;
  }

  /** The old source is still heard until the new one starts. */
  announce(source: Endpoint): void {
    if (!sameEndpoint(source, this.#announced)) this.#settled = false;
    this.#announced = source;
  }

  /** The packets that this one lets into the call. */
  admit(packet: RtpPacket, source: Endpoint): RtpPacket[] {
    if (sameEndpoint(source, this.#announced)) return this.#latch(source, [packet]);
    if (sameEndpoint(source, this.#latched)) return [packet];
    if (this.#settled || (source.host !== this.#announced?.host && source.host !== this.#signallingHost)) return [];

    const earlier = this.#candidate && sameEndpoint(source, this.#candidate.source) ? this.#candidate.packets : [];
    const last = earlier.at(-1);
    const follows = last?.ssrc === packet.ssrc && ((last.sequence + 1) & 0xffff) === packet.sequence;
    const packets = follows ? [...earlier, packet] : [packet];
    this.#candidate = { source, packets };
    return packets.length < PROBATION_PACKETS ? [] : this.#latch(source, packets);
  }

  #latch(source: Endpoint, packets: RtpPacket[]): RtpPacket[] {
    this.#latched = source;
    this.#settled = true;
    this.#candidate = undefined;
    return packets;
  }
}
