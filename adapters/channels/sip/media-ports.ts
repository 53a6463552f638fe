import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import type { DatagramSocket, Network } from "../../wire/sip/network.ts";

const PAIR_TRIES = 20;
/** How long a port that was left is still heard, for the packets that were on their way. */
const IN_FLIGHT_MS = 200;

export interface PortPair {
  rtp: DatagramSocket;
  rtcp: DatagramSocket;
}

/** An even port for RTP and the next for RTCP (RFC 3550 §11). */
export async function bindPair(network: Pick<Network, "bind">, host: string): Promise<PortPair> {
  for (let tries = 1; ; tries++) {
    const rtp = await network.bind(host);
    try {
      return { rtp, rtcp: await network.bind(host, rtp.local.port + 1) };
    } catch (error) {
      await rtp.close();
      if (tries === PAIR_TRIES) throw error;
    }
  }
}

/**
 * The ports of one call. Those that it has left stay bound, though unheard, until it ends: an agent that goes on sending
 * there must not reach the next call to take the port.
 */
export class MediaPorts {
  current: PortPair;
  /** Heard from the moment that it is offered (RFC 3264 §8.3.1). */
  offered: PortPair | undefined;
  readonly #clock: Clock;
  readonly #all: PortPair[];
  #leaving: { pair: PortPair; cancel: Cancel } | undefined;

  constructor(first: PortPair, clock: Clock) {
    this.current = first;
    this.#all = [first];
    this.#clock = clock;
  }

  hears(pair: PortPair): boolean {
    return pair === this.current || pair === this.offered || pair === this.#leaving?.pair;
  }

  offer(pair: PortPair): void {
    this.#all.push(pair);
    this.offered = pair;
  }

  commit(): void {
    if (!this.offered) return;
    this.#leaving?.cancel();
    this.#leaving = { pair: this.current, cancel: after(this.#clock, IN_FLIGHT_MS, () => (this.#leaving = undefined)) };
    this.current = this.offered;
    this.offered = undefined;
  }

  rollback(): void {
    // Closing cannot fail, and `close` waits for it.
    if (this.offered) void closePair(this.offered);
    this.offered = undefined;
  }

  async close(): Promise<void> {
    this.#leaving?.cancel();
    await Promise.all(this.#all.map(closePair));
  }
}

export async function closePair({ rtp, rtcp }: PortPair): Promise<void> {
  await Promise.all([rtp.close(), rtcp.close()]);
}
