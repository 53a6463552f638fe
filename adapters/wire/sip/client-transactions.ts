import type { Cancel } from "../../../rig/ports/clock.ts";
import { sequelTo } from "./compose.ts";
import { identify, type SipMessage, type SipRequest, type SipResponse } from "./message.ts";
import type { Endpoint } from "./network.ts";
import { T2_MS, type Timers, TRANSACTION_MS } from "./timers.ts";

export type Send = (message: SipMessage, to: Endpoint) => void;
export type ResponseListener = (response: SipResponse) => void;

function keyOf(message: SipMessage): string {
  const { branch, method, callId } = identify(message);
  return `${branch} ${method} ${callId}`;
}

/** Requests that await their responses (RFC 3261 §17.1). How long to wait is the sender's business. */
export class ClientTransactions {
  readonly #send: Send;
  readonly #timers: Timers;
  readonly #reliable: boolean;
  readonly #open = new Map<string, ResponseListener>();

  /** Over a `reliable` transport nothing is resent. */
  constructor(send: Send, timers: Timers, reliable: boolean) {
    this.#reliable = reliable;
    this.#send = send;
    this.#timers = timers;
  }

  /**
   * The listener gets provisional responses and the first final one. It also gets every 2xx to an INVITE, which is
   * the dialog's to acknowledge (RFC 6026). Cancelling stops the resending, and responses still arrive.
   */
  start(request: SipRequest, to: Endpoint, listener: ResponseListener): Cancel {
    const key = keyOf(request);
    const isInvite = request.method === "INVITE";
    const expire = () =>
      this.#timers.after(TRANSACTION_MS, () => {
        stopResending();
        this.#open.delete(key);
      });
    let cancelExpiry = expire();
    let completed = false;
    let cancelled = false;
    this.#open.set(key, (response) => {
      const final = response.status >= 200;
      if (isInvite && response.status >= 300) this.#send(sequelTo(request, response), to);
      if (completed) {
        if (isInvite && final && response.status < 300) listener(response);
        return;
      }
      if (isInvite || final) stopResending();
      if (final || (isInvite && !cancelled)) cancelExpiry();
      completed = final;
      if (final) expire();
      listener(response);
    });
    const send = () => this.#send(request, to);
    if (this.#reliable) send();
    const stopResending = this.#reliable ? () => {} : this.#timers.repeat(send, isInvite ? TRANSACTION_MS : T2_MS);
    return () => {
      cancelled = true;
      stopResending();
      // An INVITE that has had a provisional response would otherwise be remembered for ever.
      cancelExpiry();
      if (!completed) cancelExpiry = expire();
    };
  }

  receive(response: SipResponse): void {
    this.#open.get(keyOf(response))?.(response);
  }
}
