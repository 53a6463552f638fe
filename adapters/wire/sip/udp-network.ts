import { randomInt } from "node:crypto";
import { createSocket, type Socket } from "node:dgram";
import { promises as dns, lookup } from "node:dns";
import { once } from "node:events";
import { isIP, isIPv6 } from "node:net";
import type { Cancel } from "../../../rig/ports/clock.ts";
import { type DatagramSocket, type Endpoint, type Network, sameEndpoint } from "./network.ts";

/** The customary range for RTP, below the ports that systems hand out. */
const FIRST_PORT = 16_384;
const EVEN_PORTS = 8192;
const BIND_TRIES = 100;
const ICMP_CODES = new Set(["ECONNREFUSED", "ECONNRESET", "EHOSTUNREACH", "ENETUNREACH"]);

export const udpNetwork: Network = {
  async resolve(host, family) {
    const found = await dns.lookup(host, { all: true, family });
    // Most SIP servers listen on IPv4 alone, even where their name has both kinds of address.
    return (found.find((entry) => entry.family === 4) ?? found[0])?.address ?? host;
  },

  async addressFacing(peer) {
    const socket = socketFor(peer.host);
    try {
      // Connecting a UDP socket sends nothing. It only has the system choose a route.
      await until(socket, "connect", () => socket.connect(peer.port, peer.host));
      return socket.address().address;
    } finally {
      socket.close();
    }
  },

  async bind(host, port) {
    for (let tries = 1; ; tries++) {
      const socket = socketFor(host);
      try {
        // Linux takes back a port of its own choosing when `watch` ends, so the port is chosen here.
        await until(socket, "listening", () => socket.bind(port ?? FIRST_PORT + 2 * randomInt(EVEN_PORTS), host));
        return new UdpSocket(socket);
      } catch (error) {
        socket.close();
        const taken = (error as NodeJS.ErrnoException).code === "EADDRINUSE";
        if (!taken || port !== undefined || tries === BIND_TRIES) throw error;
      }
    }
  },
};

/** Addresses skip the resolver, so that sending and connecting take effect at once and in order. */
function socketFor(host: string): Socket {
  const family = isIPv6(host) ? 6 : 4;
  return createSocket({
    type: `udp${family}`,
    lookup: (name, _options, done) => (isIP(name) ? done(null, name, family) : lookup(name, family, done)),
  });
}

async function until(socket: Socket, event: string, start: () => void): Promise<void> {
  const happened = once(socket, event);
  start();
  await happened;
}

class UdpSocket implements DatagramSocket {
  readonly local: Endpoint;
  readonly #socket: Socket;
  #watched: { peer: Endpoint; onRefused(): void } | undefined;
  #closed: Promise<void> | undefined;

  constructor(socket: Socket) {
    const { address, port } = socket.address();
    this.local = { host: address, port };
    this.#socket = socket;
    // Any other error cost one datagram, which the protocols above allow for.
    socket.on("error", (error: NodeJS.ErrnoException) => {
      if (ICMP_CODES.has(error.code ?? "")) this.#watched?.onRefused();
    });
  }

  send(bytes: Uint8Array, to: Endpoint): void {
    if (this.#closed) return;
    if (!sameEndpoint(to, this.#watched?.peer)) this.#unwatch();
    if (this.#watched) this.#socket.send(bytes);
    else this.#socket.send(bytes, to.port, to.host);
  }

  listen(listener: (bytes: Uint8Array, from: Endpoint) => void): void {
    this.#socket.on("message", (bytes, { address, port }) => listener(bytes, { host: address, port }));
  }

  /** Only a connected socket is told of ICMP errors. */
  watch(peer: Endpoint, onRefused: () => void): Cancel {
    this.#unwatch();
    const watched = { peer, onRefused };
    if (!this.#closed && this.#connect(peer)) this.#watched = watched;
    return () => {
      if (this.#watched === watched) this.#unwatch();
    };
  }

  close(): Promise<void> {
    this.#watched = undefined;
    this.#closed ??= new Promise((resolve) => this.#socket.close(resolve));
    return this.#closed;
  }

  #connect({ host, port }: Endpoint): boolean {
    if (!isIP(host)) return false;
    this.#socket.connect(port, host);
    try {
      return this.#socket.remoteAddress().port === port;
    } catch {
      return false;
    }
  }

  #unwatch(): void {
    if (this.#watched) this.#socket.disconnect();
    this.#watched = undefined;
  }
}
