import { createSocket } from "node:dgram";
import { once } from "node:events";
import { connect as connectTcp, isIP, isIPv6 } from "node:net";
import { connect as connectTls } from "node:tls";
import type { IceServer } from "./servers.ts";

export interface TurnSocket {
  send(bytes: Buffer): void;
  close(): void;
  /** Rejects with the socket's error, if it ever has one. */
  broken: Promise<never>;
}

/** werift's own sockets cannot be abandoned while they connect, reconnect for ever, and let TCP hold packets back. */
export async function openTurnSocket(
  { host, port, transport }: IceServer,
  ip: string,
  onData: (bytes: Buffer) => void,
  signal: AbortSignal,
): Promise<TurnSocket> {
  signal.throwIfAborted();
  const secure = { host: ip, port, servername: isIP(host) ? undefined : host };
  const stream = transport === "UDP" ? undefined : transport === "TLS" ? connectTls(secure) : connectTcp(port, ip);
  const socket = stream?.setNoDelay() ?? createSocket(isIPv6(ip) ? "udp6" : "udp4");
  let closed = false;
  const close = () => {
    if (!closed) "destroy" in socket ? socket.destroy() : socket.close();
    closed = true;
  };
  const broken = new Promise<never>((_, reject) => socket.on("error", reject));
  broken.catch(() => {});
  socket.on(stream ? "data" : "message", (bytes: Buffer) => {
    try {
      onData(bytes);
    } catch {
      // werift throws on a malformed message, which its own socket drops in the same way.
    }
  });
  try {
    if (!("destroy" in socket)) socket.connect(port, ip);
    await once(socket, transport === "TLS" ? "secureConnect" : "connect", { signal });
  } catch (error) {
    close();
    throw error;
  }
  const send = (bytes: Buffer) => {
    if (!closed) "destroy" in socket ? socket.write(bytes) : socket.send(bytes);
  };
  return { send, close, broken };
}
