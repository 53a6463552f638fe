import { isIPv6 } from "node:net";
import type { Cancel } from "../../../rig/ports/clock.ts";

export interface Endpoint {
  /** A name or an IP address, with no brackets. */
  host: string;
  port: number;
}

export interface DatagramSocket {
  readonly local: Endpoint;
  /** Never throws: a datagram that cannot be sent is lost like any other. */
  send(bytes: Uint8Array, to: Endpoint): void;
  listen(listener: (bytes: Uint8Array, from: Endpoint) => void): void;
  /**
   * Reports ICMP errors for what is sent to `peer`, at the price of hearing nobody else meanwhile.
   * It lasts until it is cancelled, or something is sent elsewhere.
   */
  watch(peer: Endpoint, onRefused: () => void): Cancel;
  /** Repeatable. */
  close(): Promise<void>;
}

/** All that SIP and RTP need of the machine. */
export interface Network {
  resolve(host: string, family?: 4 | 6): Promise<string>;
  /** This machine's address on the route to `peer`. */
  addressFacing(peer: Endpoint): Promise<string>;
  /** With no `port`, takes a free even one, as RTP wants. */
  bind(host: string, port?: number): Promise<DatagramSocket>;
}

export function sameEndpoint(a: Endpoint, b: Endpoint | undefined): boolean {
  return a.port === b?.port && a.host === b.host;
}

export function hostPort({ host, port }: Endpoint): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}
