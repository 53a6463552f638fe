import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import { ClientTransactions, type ResponseListener } from "./client-transactions.ts";
import { newVia } from "./compose.ts";
import { type Header, headerValues, identify, isRequest, type SipMessage, type SipRequest } from "./message.ts";
import { type Endpoint, hostPort } from "./network.ts";
import { type ServerTransaction, ServerTransactions } from "./server-transactions.ts";
import { Timers } from "./timers.ts";
import type { Transport } from "./transport.ts";

const SUPPORTED = ["INVITE", "ACK", "CANCEL", "BYE", "OPTIONS", "UPDATE", "INFO", "REFER", "NOTIFY", "PRACK"];
const UNSUPPORTED = ["MESSAGE", "PUBLISH", "REGISTER", "SUBSCRIBE"];
const EXTENSIONS = ["timer", "100rel"];

export const ALLOW: Header = ["Allow", SUPPORTED.join(", ")];
export const CAPABILITIES: Header[] = [ALLOW, ["Accept", "application/sdp"]];

/** Whoever looks after one Call-ID. */
export interface CallHandler {
  /** A new request of a supported method, other than ACK and CANCEL. */
  handle(transaction: ServerTransaction): void;
  /** Every message, copies included. */
  trace(direction: "sent" | "received", message: SipMessage): void;
  /** The call's connection broke, and could not be made again. */
  disconnected?(detail: string): void;
}

/** Runs the transactions of one transport, and hands each request to its call (RFC 3261 §8). */
export class UserAgent {
  readonly calls = new Map<string, CallHandler>();
  readonly #transport: Transport;
  readonly #timers: Timers;
  readonly #clients: ClientTransactions;
  readonly #onInvite: (invite: ServerTransaction) => void;

  /** `onInvite` gets the INVITEs that start calls. */
  constructor(transport: Transport, clock: Clock, onInvite: (invite: ServerTransaction) => void) {
    this.#transport = transport;
    this.#timers = new Timers(clock);
    this.#onInvite = onInvite;
    const send = this.send.bind(this);
    this.#clients = new ClientTransactions(send, this.#timers);
    const servers = new ServerTransactions(send, this.#timers);
    transport.listen((message, replyTo) => {
      this.#callOf(message)?.trace("received", message);
      if (!isRequest(message)) return this.#clients.receive(message);
      const transaction = servers.receive(message, replyTo);
      if (transaction) this.#dispatch(transaction);
    });
  }

  newVia(local: Endpoint): Header {
    return newVia(this.#transport.protocol, local);
  }

  contact(local: Endpoint): Header {
    const { protocol } = this.#transport;
    const transport = protocol === "UDP" ? "" : `;transport=${protocol.toLowerCase()}`;
    return ["Contact", `<sip:sidetone@${hostPort(local)}${transport}>`];
  }

  /** As `request`, for one that may have to be made again: each call of `build` gives a new Via and the next CSeq. */
  ask(build: () => SipRequest, to: Endpoint, listener?: ResponseListener): Cancel {
    return this.request(build(), to, listener);
  }

  /** Once, outside any transaction. */
  send(message: SipMessage, to: Endpoint): void {
    this.#callOf(message)?.trace("sent", message);
    this.#transport.send(message, to);
  }

  /** See `ClientTransactions.start`. */
  request(request: SipRequest, to: Endpoint, listener: ResponseListener = () => {}): Cancel {
    return this.#clients.start(request, to, listener);
  }

  close(): Promise<void> {
    this.#timers.stop();
    return this.#transport.close();
  }

  #callOf(message: SipMessage): CallHandler | undefined {
    return this.calls.get(identify(message).callId);
  }

  #dispatch(transaction: ServerTransaction): void {
    const { request, respond } = transaction;
    const { method } = request;
    const required = headerValues(request, "Require").filter((name) => !EXTENSIONS.includes(name.toLowerCase()));
    const inDialog = identify(request).toTag !== undefined;
    const call = this.#callOf(request);
    if (!SUPPORTED.includes(method)) respond(UNSUPPORTED.includes(method) ? 405 : 501, { headers: [ALLOW] });
    else if (required.length > 0) respond(420, { headers: [["Unsupported", required.join(", ")]] });
    else if (inDialog && call) call.handle(transaction);
    else if (!inDialog && method === "OPTIONS") respond(200, { headers: CAPABILITIES });
    else if (inDialog || method !== "INVITE") respond(481);
    else if (call) respond(482);
    else this.#onInvite(transaction);
  }
}
