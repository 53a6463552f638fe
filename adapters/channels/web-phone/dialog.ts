import type { Core } from "sip.js";
import { type Content, parseMessage, type SipRequest } from "../../wire/sip/message.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { type Timers, TRANSACTION_MS } from "../../wire/sip/timers.ts";
import type { Outcome } from "../sip/dialog-requests.ts";
import { onFinal, optionsOf, responseOf } from "./phone.ts";

export type Asking = Pick<ServerTransaction, "request" | "respond">;

const SENDERS = { INVITE: "invite", BYE: "bye", INFO: "info", NOTIFY: "notify", REFER: "refer" } as const;

/** A request of the far end's, in the form that the `sip` channel's keys and transfers take. */
export function askingOf(incoming: Core.IncomingRequest): Asking {
  return {
    request: parseMessage(Buffer.from(incoming.message.data)) as SipRequest,
    respond(statusCode, content = {}) {
      incoming[statusCode < 300 ? "accept" : "reject"]({ statusCode, ...optionsOf(content) });
    },
  };
}

/** The requests that this end sends inside a sip.js dialog. */
export class Requests {
  /** The call is ending, and `send` takes no more. */
  closed = false;
  readonly #session: Core.Session;
  readonly #timers: Timers;
  readonly #waits = new Set<(outcome?: Outcome) => void>();
  #queue: Promise<unknown> = Promise.resolve();
  #abandoned = false;

  constructor(session: Core.Session, timers: Timers) {
    this.#session = session;
    this.#timers = timers;
  }

  /** Requests take turns, since one that is challenged comes again under a later number. */
  send(method: string, content: Partial<Content>): Promise<Outcome> {
    if (this.closed) return Promise.resolve(undefined);
    const outcome = this.#queue.then(() => this.#transact(method, content));
    this.#queue = outcome;
    return outcome;
  }

  /** Earlier requests, such as the last word on a transfer, get `patienceMs` to go first. */
  async bye(content: Partial<Content>, patienceMs: number): Promise<void> {
    this.closed = true;
    await new Promise((resolve) => {
      this.#timers.after(patienceMs, () => resolve(undefined));
      void this.#queue.then(resolve);
    });
    const outcome = this.#transact("BYE", content);
    this.#abandoned = true;
    await outcome;
  }

  abandon(): void {
    this.closed = true;
    this.#abandoned = true;
    for (const settle of this.#waits) settle();
  }

  #transact(method: string, content: Partial<Content>): Promise<Outcome> {
    if (this.#abandoned) return Promise.resolve(undefined);
    const dialog = this.#session as Core.SessionDialog;
    return new Promise((resolve) => {
      let sent: Core.OutgoingRequest | undefined;
      const settle = (outcome?: Outcome) => {
        this.#waits.delete(settle);
        stopWaiting();
        // sip.js numbers the second try of a challenged INFO or NOTIFY without telling its dialog.
        while ((dialog.localSequenceNumber ?? Infinity) < (sent?.message.cseq ?? 0))
          dialog.incrementLocalSequenceNumber();
        resolve(outcome);
      };
      this.#waits.add(settle);
      const stopWaiting = this.#timers.after(TRANSACTION_MS, settle);
      const onAccept = (response: Core.IncomingResponse | Core.AckableIncomingResponseWithSession) => {
        if ("ack" in response) response.ack();
        settle(responseOf(response));
      };
      try {
        sent = dialog[SENDERS[method as keyof typeof SENDERS]]({ ...onFinal(settle), onAccept }, optionsOf(content));
      } catch {
        // sip.js refuses an INVITE while one of the far end's is unfinished.
        settle();
      }
    });
  }
}
