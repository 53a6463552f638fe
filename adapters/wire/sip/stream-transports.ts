import type { Clock } from "../../../rig/ports/clock.ts";
import { Framer } from "./framer.ts";
import { type Endpoint, hostPort, type Stream, type TransportName } from "./network.ts";
import { Timers, TRANSACTION_MS } from "./timers.ts";
import { type Packet, PING, PING_EVERY_MS, type Transport } from "./transport.ts";

const PONG = Buffer.from("\r\n");
/** The first wait lets the old connection free its port. */
const RECONNECT_WAITS_MS = [100, 500, 1000];
const RECONNECT_MS = 3000;
/** A connection that lasted less than this does not count as having been made again. */
const STEADY_MS = 5000;
const MAX_WAITING = 32;

type Listener = (packet: Packet) => void;

/** `onClose` gets the error, or what was wrong with the stream. */
function readMessages(stream: Stream, listener: Listener, onClose: (error: unknown) => void): Framer {
  const { local, remote } = stream;
  const framer = new Framer();
  let fault: Error | undefined;
  const onBytes = (bytes: Uint8Array) => {
    for (const frame of framer.take(bytes)) {
      if (frame.type === "message") listener({ bytes: frame.bytes, local, remote });
      else if (frame.type === "ping") stream.send(PONG);
      else {
        fault = new Error(frame.fault);
        void stream.close();
      }
    }
  };
  stream.listen(onBytes, (error) => onClose(fault ?? error));
  return framer;
}

function write(stream: Stream, bytes: Uint8Array, onSent?: Listener): void {
  onSent?.({ bytes, local: stream.local, remote: stream.remote });
  stream.send(bytes);
}

interface ConnectionOptions {
  protocol: TransportName;
  clock: Clock;
  stream: Stream;
  /** From the same port, so that the Contact which the far end holds stays true. */
  reconnect(signal: AbortSignal): Promise<Stream>;
  /** The connection closed, and what was awaited on it will not come. */
  onBreak(error: unknown): void;
  /** It could not be made again. The next message to be sent starts another try. */
  onLost(): void;
}

/** A connection that this end made. Everything goes over it, whatever its address, and it is remade if it breaks. */
export class Connection implements Transport {
  readonly protocol: TransportName;
  readonly #options: ConnectionOptions;
  readonly #timers: Timers;
  #listener: Listener = () => {};
  #stream: Stream | undefined;
  #reconnecting: AbortController | undefined;
  #waiting: [Uint8Array, Listener?][] = [];
  #tries = 0;
  #closed = false;

  constructor(options: ConnectionOptions) {
    this.protocol = options.protocol;
    this.#options = options;
    this.#timers = new Timers(options.clock);
    this.#adopt(options.stream);
  }

  send(bytes: Uint8Array, _to: Endpoint, onSent?: Listener): void {
    if (this.#stream) write(this.#stream, bytes, onSent);
    else if (!this.#closed && this.#waiting.length < MAX_WAITING) {
      this.#waiting.push([bytes, onSent]);
      if (!this.#reconnecting) this.#reconnect();
    }
  }

  listen(listener: Listener): void {
    this.#listener = listener;
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#timers.stop();
    this.#reconnecting?.abort();
    await this.#stream?.close();
  }

  #adopt(stream: Stream): void {
    if (this.#closed) return void stream.close();
    this.#stream = stream;
    this.#reconnecting = undefined;
    const stopCounting = this.#timers.after(STEADY_MS, () => (this.#tries = 0));
    const stopPinging = this.#timers.every(PING_EVERY_MS, () => {
      framer.expectPong();
      stream.send(PING);
    });
    const onClose = (error: unknown) => {
      stopCounting();
      stopPinging();
      this.#stream = undefined;
      if (this.#closed) return;
      this.#reconnect();
      this.#options.onBreak(error);
    };
    const framer = readMessages(stream, (packet) => this.#listener(packet), onClose);
    for (const [bytes, onSent] of this.#waiting.splice(0)) write(stream, bytes, onSent);
  }

  #reconnect(): void {
    const waitMs = RECONNECT_WAITS_MS[this.#tries++];
    if (waitMs === undefined) {
      [this.#reconnecting, this.#waiting, this.#tries] = [undefined, [], 0];
      this.#options.onLost();
      return;
    }
    const attempt = new AbortController();
    this.#reconnecting = attempt;
    this.#timers.after(waitMs, async () => {
      const stopWaiting = this.#timers.after(RECONNECT_MS, () => attempt.abort());
      const stream = await this.#options.reconnect(attempt.signal).catch(() => undefined);
      stopWaiting();
      if (stream) this.#adopt(stream);
      else if (!this.#closed) this.#reconnect();
    });
  }
}

/** The connections that callers made. It makes none itself, so a message for a closed one is lost. */
export class AcceptedConnections implements Transport {
  readonly protocol: TransportName;
  readonly #streams = new Map<string, Stream>();
  readonly #onClose: (remote: Endpoint) => void;
  readonly #timers: Timers;
  #listener: Listener = () => {};

  constructor(protocol: TransportName, clock: Clock, onClose: (remote: Endpoint) => void) {
    this.#onClose = onClose;
    this.protocol = protocol;
    this.#timers = new Timers(clock);
  }

  accept(stream: Stream): void {
    const key = hostPort(stream.remote);
    this.#streams.set(key, stream);
    // One that never speaks would hold its place for ever.
    const stopWaiting = this.#timers.after(TRANSACTION_MS, () => void stream.close());
    const onMessage = (packet: Packet) => {
      stopWaiting();
      this.#listener(packet);
    };
    readMessages(stream, onMessage, () => {
      stopWaiting();
      if (this.#streams.get(key) !== stream) return;
      this.#streams.delete(key);
      this.#onClose(stream.remote);
    });
  }

  send(bytes: Uint8Array, to: Endpoint, onSent?: Listener): void {
    const stream = this.#streams.get(hostPort(to));
    if (stream) write(stream, bytes, onSent);
  }

  listen(listener: Listener): void {
    this.#listener = listener;
  }

  reaches(remote: Endpoint): boolean {
    return this.#streams.has(hostPort(remote));
  }

  async close(): Promise<void> {
    this.#timers.stop();
    await Promise.all([...this.#streams.values()].map((stream) => stream.close()));
  }
}
