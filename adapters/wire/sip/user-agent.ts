import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import type { Tap } from "../../../rig/ports/tap.ts";
import { ClientTransactions, type ResponseListener } from "./client-transactions.ts";
import { newVia, noteSource } from "./compose.ts";
import type { Authentication } from "./digest.ts";
import {
  type Header,
  headerValues,
  identify,
  isRequest,
  parseMessage,
  type SipMessage,
  type SipRequest,
  writeMessage,
} from "./message.ts";
import { type Endpoint, hostPort } from "./network.ts";
import { type ServerTransaction, ServerTransactions } from "./server-transactions.ts";
import { Timers } from "./timers.ts";
import type { Packet, Transport } from "./transport.ts";

const SUPPORTED = ["INVITE", "ACK", "CANCEL", "BYE", "OPTIONS", "UPDATE", "INFO", "REFER", "NOTIFY", "PRACK"];
const UNSUPPORTED = ["MESSAGE", "PUBLISH", "REGISTER", "SUBSCRIBE"];
const EXTENSIONS = ["timer", "100rel", "norefersub"];

export const ALLOW: Header = ["Allow", SUPPORTED.join(", ")];
export const CAPABILITIES: Header[] = [ALLOW, ["Accept", "application/sdp"]];

/** Where the far end reaches this one. */
export interface LocalAddress extends Endpoint {
  /** A call to a sips: URI must give one back (RFC 3261 §8.1.1.8). */
  scheme?: "sip" | "sips";
}

/** Whoever looks after one Call-ID. */
export interface CallHandler {
  /** A new request of a supported method, other than ACK and CANCEL. */
  handle(transaction: ServerTransaction): void;
  /** Every message, copies included. */
  trace(direction: "sent" | "received", message: SipMessage): void;
  /** The call's connection broke, and could not be made again. */
  disconnected?(detail: string): void;
}

/** How the messages of one Call-ID travel. */
export interface Passage {
  tap?: Pick<Tap, "packet">;
  /** For a new request to this address. */
  authenticate?(to: Endpoint): Authentication;
  /** The caller's connection, which this end's requests take too. */
  connection?: Endpoint;
  onConnectionClosed?(): void;
}

export type InviteListener = (invite: ServerTransaction, packet: Packet) => void;

/** Runs the transactions of one transport, and hands each request to its call (RFC 3261 §8). */
export class UserAgent {
  readonly calls = new Map<string, CallHandler>();
  readonly passages = new Map<string, Passage>();
  readonly #transport: Transport;
  readonly #timers: Timers;
  readonly #clients: ClientTransactions;
  readonly #servers: ServerTransactions;
  readonly #onInvite: InviteListener;

  /** `onInvite` gets the INVITEs that start calls. */
  constructor(transport: Transport, clock: Clock, onInvite: InviteListener = (invite) => invite.respond(486)) {
    this.#transport = transport;
    this.#timers = new Timers(clock);
    this.#onInvite = onInvite;
    const send = this.send.bind(this);
    this.#clients = new ClientTransactions(send, this.#timers, transport.protocol !== "UDP");
    this.#servers = new ServerTransactions(send, this.#timers);
    transport.listen((packet) => this.#receive(packet));
  }

  newVia(local: Endpoint): Header {
    return newVia(this.#transport.protocol, local);
  }

  contact(local: LocalAddress): Header {
    const { protocol } = this.#transport;
    const transport = protocol === "UDP" ? "" : `;transport=${protocol.toLowerCase()}`;
    return ["Contact", `<${local.scheme ?? "sip"}:sidetone@${hostPort(local)}${transport}>`];
  }

  /** Once, outside any transaction. */
  send(message: SipMessage, to: Endpoint): void {
    const { callId } = identify(message);
    const { tap, connection } = this.passages.get(callId) ?? {};
    this.calls.get(callId)?.trace("sent", message);
    const via = connection && (isRequest(message) || !this.#transport.reaches?.(to)) ? connection : to;
    this.#transport.send(writeMessage(message), via, (sent) =>
      tap?.packet({ ...sent, kind: "sip", direction: "sent" }),
    );
  }

  /** See `ClientTransactions.start`. */
  request(request: SipRequest, to: Endpoint, listener: ResponseListener = () => {}): Cancel {
    return this.#clients.start(request, to, listener);
  }

  /**
   * As `request`, but it answers challenges, and the listener sees only one that could not be answered. Each call of
   * `build` must give a new Via and the next CSeq.
   */
  ask(build: () => SipRequest, to: Endpoint, listener?: ResponseListener, authentication?: Authentication): Cancel {
    const first = build();
    const signer = authentication ?? this.passages.get(identify(first).callId)?.authenticate?.(to);
    let cancelled = false;
    const onResponse: ResponseListener = (response) => {
      if (!cancelled && signer?.accept(response)) stopResending = this.request(signer.sign(build()), to, onResponse);
      else listener?.(response);
    };
    let stopResending = this.request(first, to, onResponse);
    return () => {
      cancelled = true;
      stopResending();
    };
  }

  close(): Promise<void> {
    this.#timers.stop();
    return this.#transport.close();
  }

  #receive(packet: Packet): void {
    const message = parseMessage(packet.bytes);
    if (!message) return;
    const { callId } = identify(message);
    const passage = this.passages.get(callId);
    passage?.tap?.packet({ ...packet, kind: "sip", direction: "received" });
    this.calls.get(callId)?.trace("received", message);
    if (!isRequest(message)) {
      this.#clients.receive(message);
      return;
    }
    // A caller whose connection broke comes back on a new one.
    const old = passage?.connection;
    if (old?.host === packet.remote.host && passage && !this.#transport.reaches?.(old))
      passage.connection = packet.remote;
    const [request, replyTo] = noteSource(message, packet.remote);
    const transaction = this.#servers.receive(request, this.#transport.protocol === "UDP" ? replyTo : packet.remote);
    if (transaction) this.#dispatch(transaction, packet);
  }

  #dispatch(transaction: ServerTransaction, packet: Packet): void {
    const { request, respond } = transaction;
    const { method } = request;
    const required = headerValues(request, "Require").filter((name) => !EXTENSIONS.includes(name.toLowerCase()));
    const { callId, toTag } = identify(request);
    const inDialog = toTag !== undefined;
    const call = this.calls.get(callId);
    if (!SUPPORTED.includes(method)) respond(UNSUPPORTED.includes(method) ? 405 : 501, { headers: [ALLOW] });
    else if (required.length > 0) respond(420, { headers: [["Unsupported", required.join(", ")]] });
    else if (inDialog && call) call.handle(transaction);
    else if (!inDialog && method === "OPTIONS") respond(200, { headers: CAPABILITIES });
    else if (inDialog || method !== "INVITE") respond(481);
    else if (call) respond(482);
    else this.#onInvite(transaction, packet);
  }
}
