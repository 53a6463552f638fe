import type { WebSocket } from "ws";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS, MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { isJsonObject, type JsonObject } from "../../../rig/model/values.ts";
import { duration } from "../../../rig/model/wording.ts";
import { after, type Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { CLOSE, type Ended, endedByClose, endedByError, oversized } from "./endings.ts";

const CLOSE_WAIT_MS = 1000;
const MAX_UNSENT_BYTES = 16 * MAX_MESSAGE_BYTES;

export interface Reader {
  event(event: JsonObject): void;
  bytes(bytes: Buffer): void;
}

/** An open WebSocket of JSON events and binary frames: what every `Wire` over one has in common. */
export class Link {
  readonly #socket: WebSocket;
  readonly #clock: Clock;
  readonly #farEnd: string;
  readonly #arrivals = new Mailbox<() => void>();
  readonly #inputs = new Mailbox<WireInput>();
  readonly #remarks = new Set<string>();
  #reader: Reader | undefined;
  #onEnded: ((ended: Ended) => void) | undefined;
  #heardFrom = false;
  #closing: Promise<void> | undefined;

  /** `explain` is for a far end whose close frame has a reason worth reading. */
  constructor(
    socket: WebSocket,
    clock: Clock,
    farEnd: "agent" | "caller",
    explain = (ended: Ended, _reason: string) => ended,
  ) {
    this.#socket = socket;
    this.#clock = clock;
    this.#farEnd = `The ${farEnd}`;
    socket.on("message", (data: Buffer, binary) => this.#arrivals.post(() => this.#receive(data, binary)));
    socket.on("error", (error) => this.#arrivals.post(() => this.end(endedByError(this.#farEnd, error))));
    socket.on("close", (code, reason) => {
      const ringing = farEnd === "agent";
      const ended = () => endedByClose(this.#farEnd, code, ringing && !this.#heardFrom);
      this.#arrivals.post(() => this.end(explain(ended(), String(reason ?? ""))));
    });
  }

  /** Messages wait for the first reader. A later reader takes over from the next message. */
  read(reader: Reader): void {
    const first = !this.#reader;
    this.#reader = reader;
    if (first) this.#arrivals.listen((arrival) => arrival());
  }

  /** For an answering end: offers each event to `start` until it gives a result, having set the next reader. */
  awaitStart<T>(start: (event: JsonObject) => T | undefined): Promise<T> {
    return new Promise((resolve, reject) => {
      const detail = `${this.#farEnd} sent no valid start event in ${duration(CONNECT_TIMEOUT_MS)}.`;
      const cancel = after(this.#clock, CONNECT_TIMEOUT_MS, () => this.end({ how: "protocol", detail }));
      this.#onEnded = (ended) => {
        cancel();
        reject(new RigError({ code: "protocol", message: ended.detail, hint: "Check the channel's protocol." }));
      };
      const event = (received: JsonObject) => {
        const started = start(received);
        if (started === undefined) return;
        cancel();
        resolve(started);
      };
      this.read({ event, bytes: () => {} });
    });
  }

  listen(listener: (input: WireInput) => void): void {
    this.#inputs.listen(listener);
  }

  post(input: WireInput): void {
    this.#inputs.post(input);
  }

  signal(direction: "sent" | "received", summary: string): void {
    this.post({ type: "signal", atMs: this.#clock.nowMs(), direction, summary });
  }

  /** A fault of the far end that a person should see. Each is told once, however often it recurs. */
  remark(summary: string): void {
    if (this.#remarks.has(summary)) return;
    this.#remarks.add(summary);
    this.signal("received", summary);
  }

  send(message: JsonObject | Buffer): void {
    if (this.#socket.readyState !== this.#socket.OPEN) return;
    this.#socket.send(Buffer.isBuffer(message) ? message : JSON.stringify(message));
    if (this.#socket.bufferedAmount > MAX_UNSENT_BYTES) {
      this.end({ how: "protocol", detail: `${this.#farEnd} stopped reading from the socket.` });
    }
  }

  /** The far end is done, or has broken a rule. */
  end(ended: Ended): void {
    this.post({ type: "ended", ...ended });
    this.#onEnded?.(ended);
    void this.#close(ended.how === "protocol" ? CLOSE.policy : CLOSE.normal);
  }

  hangUp(farewell?: JsonObject): Promise<void> {
    this.#inputs.close();
    if (farewell) this.send(farewell);
    return this.#close(CLOSE.normal);
  }

  reject(): void {
    void this.#close(CLOSE.tryLater);
  }

  #receive(data: Buffer, binary: boolean): void {
    this.#heardFrom = true;
    if (data.length > MAX_MESSAGE_BYTES) this.end(oversized(this.#farEnd));
    else if (binary) this.#reader?.bytes(data);
    else {
      const event = parseEvent(data);
      if (event) this.#reader?.event(event);
      else this.remark("A text message that is not a JSON object was ignored.");
    }
  }

  #close(code: number): Promise<void> {
    this.#inputs.close();
    this.#arrivals.close();
    this.#closing ??= new Promise((resolve) => {
      if (this.#socket.readyState === this.#socket.CLOSED) return resolve();
      const cancel = after(this.#clock, CLOSE_WAIT_MS, () => this.#socket.terminate());
      this.#socket.once("close", () => {
        cancel();
        resolve();
      });
      this.#socket.close(code);
    });
    return this.#closing;
  }
}

function parseEvent(data: Buffer): JsonObject | undefined {
  try {
    const event: unknown = JSON.parse(data.toString());
    return isJsonObject(event) ? event : undefined;
  } catch {
    return undefined;
  }
}
