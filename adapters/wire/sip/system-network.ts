import { X509Certificate } from "node:crypto";
import dns from "node:dns";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import net from "node:net";
import tls from "node:tls";
import { type Endpoint, type SipNetwork, type Stream, TlsError, type TlsFiles } from "./network.ts";
import { udpNetwork } from "./udp-network.ts";

const MAX_CONNECTIONS = 4000;
/** A peer that leaves this much unread has stopped reading. */
const MAX_UNSENT_BYTES = 1024 * 1024;
const HANDSHAKE_MS = 10_000;

export const systemNetwork: SipNetwork = {
  ...udpNetwork,

  async services(name) {
    // The default resolver would wait for longer than a call has to connect.
    const resolver = new dns.promises.Resolver({ timeout: 700, tries: 2 });
    resolver.setServers(dns.getServers());
    const records = await resolver.resolveSrv(name).catch(() => []);
    return records.map(({ name: host, port, priority, weight }) => ({ host, port, priority, weight }));
  },

  async connect(to, from, signal, secure) {
    const pems = secure && (await readPems(secure));
    let socket = net.connect({ ...to, localAddress: from.host, localPort: from.port });
    try {
      await once(socket, "connect", { signal });
      if (secure) {
        const { serverName } = secure;
        socket = tls.connect({
          ...pems,
          socket,
          rejectUnauthorized: true,
          // The handshake may not carry an IP address as a name (RFC 6066 §3).
          servername: net.isIP(serverName) ? undefined : serverName,
          checkServerIdentity: (_, certificate) => tls.checkServerIdentity(serverName, certificate),
        });
        await once(socket, "secureConnect", { signal }).catch((error) => Promise.reject(new TlsError(error)));
      }
      return streamOf(socket);
    } catch (error) {
      socket.on("error", () => {}).destroy();
      throw error;
    }
  },

  async serve(at, onStream, secure) {
    const accept = (socket: net.Socket) => onStream(streamOf(socket));
    const checks = { requestCert: secure?.ca !== undefined, rejectUnauthorized: true, handshakeTimeout: HANDSHAKE_MS };
    const server = secure
      ? tls.createServer({ ...(await readPems(secure)), ...checks }, accept)
      : net.createServer(accept);
    const sockets = new Set<net.Socket>();
    server.maxConnections = MAX_CONNECTIONS;
    server.on("connection", (socket: net.Socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
    server.on("tlsClientError", (_, socket: net.Socket) => socket.destroy());
    await once(server.listen(at), "listening");
    // Any later error cost one caller its connection.
    server.on("error", () => {});
    const { address, port } = server.address() as net.AddressInfo;
    return {
      local: { host: address, port },
      close() {
        for (const socket of sockets) socket.destroy();
        return new Promise((resolve) => server.close(() => resolve()));
      },
    };
  },
};

async function readPems(files: TlsFiles): Promise<Partial<Record<keyof TlsFiles, Buffer>>> {
  const read = async (file: keyof TlsFiles, check: (pem: Buffer) => unknown) => {
    const path = files[file];
    try {
      const pem = path === undefined ? undefined : await readFile(path);
      if (pem) check(pem);
      return pem;
    } catch (error) {
      throw new TlsError(error, file);
    }
  };
  const ca = await read("ca", (pem) => new X509Certificate(pem));
  const cert = await read("cert", (pem) => tls.createSecureContext({ cert: pem }));
  return { ca, cert, key: await read("key", (key) => tls.createSecureContext({ cert, key })) };
}

function streamOf(socket: net.Socket): Stream {
  const endpoint = (host = "", port = 0): Endpoint => ({ host: host.replace(/^::ffff:(?=\d+\.)/, ""), port });
  let failure: unknown;
  socket.setNoDelay().on("error", (error) => (failure ??= error));
  const closed = new Promise<void>((resolve) => socket.once("close", () => resolve()));
  return {
    local: endpoint(socket.localAddress, socket.localPort),
    remote: endpoint(socket.remoteAddress, socket.remotePort),
    send(bytes) {
      if (socket.writableLength > MAX_UNSENT_BYTES) socket.destroy();
      else if (socket.writable) socket.write(bytes);
    },
    listen(onBytes, onClose) {
      socket.on("data", onBytes);
      void closed.then(() => onClose(failure));
    },
    close() {
      socket
        .pause()
        .setTimeout(500, () => socket.destroy())
        .destroySoon();
      return closed;
    },
  };
}
