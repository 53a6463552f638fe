import type { Send } from "./client-transactions.ts";
import { newToken, responseTo, type Status } from "./compose.ts";
import { type Content, type Identity, identify, type SipRequest, type SipResponse } from "./message.ts";
import type { Endpoint } from "./network.ts";
import { T2_MS, type Timers, TRANSACTION_MS } from "./timers.ts";

/** Past this many at once, a request is answered 503 and not remembered. */
const MAX_OPEN = 10_000;

/** One request, however many copies of it arrive. */
export interface ServerTransaction {
  readonly request: SipRequest;
  readonly replyTo: Endpoint;
  /** The To tag of its responses, where the request has none. */
  readonly tag: string;
  readonly completed: boolean;
  readonly awaitsAck: boolean;
  /** Ignored after a final response. An INVITE's final response repeats until it is acknowledged. */
  respond(status: Status, content?: Partial<Content>): void;
  /** A CANCEL came in time. The INVITE has been answered 487. */
  onCancel?(): void;
  /** With no argument if the ACK never came. */
  onAck?(ack?: SipRequest): void;
}

interface Open extends ServerTransaction {
  completed: boolean;
  awaitsAck: boolean;
  latest?: SipResponse;
}

function keyOf({ branch, method, callId, sequence }: Identity): string {
  return `${branch} ${method} ${callId} ${sequence}`;
}

/** The ACK of a 2xx has a branch of its own, so the branch is left out. */
function ackKeyOf({ callId, fromTag, sequence }: Identity): string {
  return `${callId} ${fromTag} ${sequence}`;
}

/** Requests that have come in (RFC 3261 §17.2). It deals with ACK and CANCEL itself. */
export class ServerTransactions {
  readonly #send: Send;
  readonly #timers: Timers;
  readonly #open = new Map<string, Open>();
  readonly #awaitingAck = new Map<string, (ack?: SipRequest) => void>();

  constructor(send: Send, timers: Timers) {
    this.#send = send;
    this.#timers = timers;
  }

  /** Gives a transaction if the request is new and needs an answer. */
  receive(request: SipRequest, replyTo: Endpoint): ServerTransaction | undefined {
    const identity = identify(request);
    const known = this.#open.get(keyOf(identity));
    if (request.method === "ACK") this.#awaitingAck.get(ackKeyOf(identity))?.(request);
    else if (known?.latest) this.#send(known.latest, known.replyTo);
    else if (known) return undefined;
    else if (this.#open.size >= MAX_OPEN) this.#send(responseTo(request, 503, newToken()), replyTo);
    else if (request.method === "CANCEL") this.#cancel(request, replyTo);
    else return this.#start(request, replyTo, newToken());
    return undefined;
  }

  #start(request: SipRequest, replyTo: Endpoint, tag: string): Open {
    const key = keyOf(identify(request));
    const transaction: Open = {
      request,
      replyTo,
      tag,
      completed: false,
      awaitsAck: false,
      respond: (status, content) => {
        if (transaction.completed) return;
        const response = responseTo(request, status, tag, content);
        transaction.latest = response;
        transaction.completed = status >= 200;
        if (transaction.completed) this.#timers.after(TRANSACTION_MS, () => this.#open.delete(key));
        if (transaction.completed && request.method === "INVITE") this.#repeatUntilAck(transaction, response);
        else this.#send(response, replyTo);
      },
    };
    this.#open.set(key, transaction);
    return transaction;
  }

  #repeatUntilAck(transaction: Open, response: SipResponse): void {
    const key = ackKeyOf(identify(response));
    const settle = (ack?: SipRequest) => {
      stopResending();
      stopWaiting();
      this.#awaitingAck.delete(key);
      transaction.awaitsAck = false;
      transaction.onAck?.(ack);
    };
    transaction.awaitsAck = true;
    // A second INVITE with this number must not take the first one's ACK.
    if (!this.#awaitingAck.has(key)) this.#awaitingAck.set(key, settle);
    const stopWaiting = this.#timers.after(TRANSACTION_MS, settle);
    const stopResending = this.#timers.repeat(() => this.#send(response, transaction.replyTo), T2_MS);
  }

  /** RFC 3261 §9.2. */
  #cancel(request: SipRequest, replyTo: Endpoint): void {
    const invite = this.#open.get(keyOf({ ...identify(request), method: "INVITE" }));
    this.#start(request, replyTo, invite?.tag ?? newToken()).respond(invite ? 200 : 481);
    if (!invite || invite.completed) return;
    invite.respond(487);
    invite.onCancel?.();
  }
}
