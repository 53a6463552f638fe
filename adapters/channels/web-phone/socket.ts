import type { Socket } from "node:net";
import type { WebSocket } from "ws";
import { after, type Cancel, type Clock } from "../../../rig/ports/clock.ts";
import type { Tap, TapEndpoint } from "../../../rig/ports/tap.ts";
import { parseMessage, type SipMessage } from "../../wire/sip/message.ts";

/** A call can go minutes with no SIP, and many proxies close a WebSocket that is idle for one. */
const PING_MS = 25_000;

interface SocketOptions {
  clock: Clock;
  tap?: Tap;
  trace(direction: "sent" | "received", message: SipMessage): void;
}

/** SIP over a WebSocket (RFC 7118), as the transport that sip.js sends through. */
export class SipSocket {
  readonly protocol: "WS" | "WSS";
  /** Resolves when it closes, whichever end closes it. */
  readonly closed: Promise<void>;
  onMessage: (text: string) => void = () => {};
  readonly #socket: WebSocket;
  readonly #options: SocketOptions;
  readonly #ends: { local: TapEndpoint; remote: TapEndpoint };
  #stopPinging: Cancel;

  constructor(socket: WebSocket, tcp: Socket | undefined, options: SocketOptions) {
    this.protocol = tcp && "encrypted" in tcp ? "WSS" : "WS";
    this.#socket = socket;
    this.#options = options;
    this.#ends = {
      local: { host: tcp?.localAddress ?? "0.0.0.0", port: tcp?.localPort ?? 0 },
      remote: { host: tcp?.remoteAddress ?? "0.0.0.0", port: tcp?.remotePort ?? 0 },
    };
    this.#stopPinging = this.#pingLater();
    this.closed = new Promise<void>((resolve) => socket.once("close", () => resolve())).then(() => this.#stopPinging());
    // A close follows every error.
    socket.on("error", () => {});
    socket.on("message", (bytes: Buffer) => {
      if (this.#show("received", bytes)) this.onMessage(bytes.toString());
    });
  }

  async send(text: string): Promise<void> {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    this.#show("sent", Buffer.from(text));
    this.#socket.send(text);
  }

  /** The far end has until `outOfTime` to agree. */
  async close(outOfTime: Promise<unknown>): Promise<void> {
    this.#socket.close(1000);
    await Promise.race([this.closed, outOfTime]);
    this.#socket.terminate();
    await this.closed;
  }

  /** Says whether it is a SIP message, and within the limit of size. */
  #show(direction: "sent" | "received", bytes: Buffer): boolean {
    const message = parseMessage(bytes);
    if (!message) return false;
    this.#options.tap?.packet({ kind: "sip", direction, ...this.#ends, bytes });
    this.#options.trace(direction, message);
    return true;
  }

  #pingLater(): Cancel {
    return after(this.#options.clock, PING_MS, () => {
      this.#socket.ping();
      this.#stopPinging = this.#pingLater();
    });
  }
}
