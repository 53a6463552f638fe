import { isIP, isIPv6 } from "node:net";
import type { DatagramSocket, Endpoint, Network, TransportName } from "./network.ts";

/** One message on the wire. The hosts are IP addresses. */
export interface Packet {
  bytes: Uint8Array;
  local: Endpoint;
  remote: Endpoint;
}

/** Carries whole messages (RFC 3261 §18). Over UDP it may lose, repeat or reorder them. */
export interface Transport {
  /** As written in Via. */
  readonly protocol: TransportName;
  /** `onSent` is not called for a message that had no way out. */
  send(bytes: Uint8Array, to: Endpoint, onSent?: (packet: Packet) => void): void;
  listen(listener: (packet: Packet) => void): void;
  /** Whether a connection from `remote` is open. Only where there can be several. */
  reaches?(remote: Endpoint): boolean;
  close(): Promise<void>;
}

/** Keeps a path through NAT open (RFC 5626 §3.5.1). */
export const PING = Buffer.from("\r\n\r\n");
/** Routers forget an idle path after 30 s at the soonest. */
export const PING_EVERY_MS = 25_000;

/** `resolve` is for the names in a far end's Contact or Record-Route. */
export function udpTransport(socket: DatagramSocket, resolve: Network["resolve"]): Transport {
  const { local } = socket;
  return {
    protocol: "UDP",
    send(bytes, { host, port }, onSent) {
      const sendTo = (address: string) => {
        const remote = { host: address, port };
        onSent?.({ bytes, local, remote });
        socket.send(bytes, remote);
      };
      if (isIP(host)) sendTo(host);
      // A name that is unknown costs one datagram, like any other loss.
      else resolve(host, isIPv6(local.host) ? 6 : 4).then(sendTo, () => {});
    },
    listen: (listener) => socket.listen((bytes, remote) => listener({ bytes, local, remote })),
    close: () => socket.close(),
  };
}
