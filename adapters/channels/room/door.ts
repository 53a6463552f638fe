import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { type WebSocket, WebSocketServer } from "ws";
import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { type Endpoint, hostPort } from "../../wire/sip/network.ts";

/** Where one call's agent is let in. */
export interface Door {
  /** Resolves to the port once it listens. */
  readonly port: Promise<number>;
  /** A secret, good for one WebSocket. */
  readonly path: string;
  /** Repeatable. It leaves the agent's socket alone. */
  close(): void;
}

interface Hall {
  server: Server;
  port: Promise<number>;
  /** By path. A door that has been used stays until it is closed, and admits nobody. */
  doors: Map<string, ((socket: WebSocket) => void) | undefined>;
}

/** By address. Calls that overlap share a server, which closes with the last of them. */
const halls = new Map<string, Hall>();

export function openDoor(address: Endpoint, onJoin: (socket: WebSocket) => void): Door {
  const name = hostPort(address);
  const hall = halls.get(name) ?? openHall(address);
  const path = `/rooms/${randomBytes(24).toString("base64url")}`;
  halls.set(name, hall);
  hall.doors.set(path, onJoin);
  return {
    port: hall.port,
    path,
    close() {
      if (!hall.doors.delete(path) || hall.doors.size > 0) return;
      halls.delete(name);
      const shut = () => hall.server.close().closeAllConnections();
      if (hall.server.listening) shut();
      else hall.server.once("listening", shut);
    },
  };
}

function openHall(address: Endpoint): Hall {
  const doors: Hall["doors"] = new Map();
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES, clientTracking: false });
  const server = createServer((_, response) => response.writeHead(426, { Connection: "close" }).end());
  server.on("upgrade", (request, connection, head) => {
    const path = request.url ?? "";
    const onJoin = doors.get(path);
    if (!onJoin) {
      const refusal = "HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n";
      connection.on("error", () => {}).end(refusal, () => connection.destroy());
      return;
    }
    sockets.handleUpgrade(request, connection, head, (socket) => {
      doors.set(path, undefined);
      onJoin(socket);
    });
  });
  const port = once(server.listen(address.port, address.host), "listening").then(
    () => (server.address() as AddressInfo).port,
    (error: unknown) => {
      throw new RigError({
        code: "unreachable",
        message: `Room: its signalling cannot listen on ${hostPort(address)}: ${messageOf(error)}.`,
        hint: "Set listen to an address of this machine and a port that is free.",
      });
    },
  );
  return { server, port, doors };
}
