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

export type TransportName = "UDP" | "TCP" | "TLS";

/** A TCP connection, with or without TLS. */
export interface Stream {
  readonly local: Endpoint;
  readonly remote: Endpoint;
  /** Never throws. */
  send(bytes: Uint8Array): void;
  /** `onClose` comes once, whichever end closed it. */
  listen(onBytes: (bytes: Uint8Array) => void, onClose: (error?: unknown) => void): void;
  /** Sends what is waiting first. Repeatable. */
  close(): Promise<void>;
}

/** Paths of PEM files. */
export interface TlsFiles {
  ca?: string;
  cert?: string;
  key?: string;
}

export interface Service extends Endpoint {
  priority: number;
  weight: number;
}

/** What a trunk needs beyond datagrams. A network without them has only UDP. */
export interface SipNetwork extends Network {
  /** SRV records. A name that has none, or a DNS server that fails, gives none. */
  services?(name: string): Promise<Service[]>;
  /** `from.port` 0 takes any port. The certificate must be valid for `tls.serverName`. */
  connect?(to: Endpoint, from: Endpoint, signal: AbortSignal, tls?: TlsFiles & { serverName: string }): Promise<Stream>;
  /** With `tls.ca`, callers must show a certificate that it signed. */
  serve?(at: Endpoint, onStream: (stream: Stream) => void, tls?: TlsFiles): Promise<StreamServer>;
}

export interface StreamServer {
  readonly local: Endpoint;
  close(): Promise<void>;
}

/** A connection was to be secured, and that is what failed. */
export class TlsError extends Error {
  /** Node's code for it. */
  readonly code: string;
  /** Set if the fault is in this end's own files. */
  readonly file: keyof TlsFiles | undefined;

  constructor(cause: unknown, file?: keyof TlsFiles) {
    const code = (cause as NodeJS.ErrnoException).code ?? "failed";
    super(file ? `tls.${file} is not a usable PEM file (${code})` : code, { cause });
    this.code = code;
    this.file = file;
  }
}
