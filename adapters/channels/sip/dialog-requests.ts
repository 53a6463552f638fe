import type { Dialog } from "../../wire/sip/dialog.ts";
import { type Content, identify, type SipRequest, type SipResponse } from "../../wire/sip/message.ts";
import type { Endpoint } from "../../wire/sip/network.ts";
import { T2_MS, type Timers, TRANSACTION_MS } from "../../wire/sip/timers.ts";
import type { UserAgent } from "../../wire/sip/user-agent.ts";

/** Undefined if no final response came in time, or the call ended first. */
export type Outcome = SipResponse | undefined;

interface RequestOptions {
  agent: UserAgent;
  local: Endpoint;
  timers: Timers;
  dialog(): Dialog | undefined;
}

/** The requests that this end sends inside a dialog, with their ACKs (RFC 3261 §12.2.1). */
export class DialogRequests {
  readonly #options: RequestOptions;
  /** How to cut short each wait. */
  readonly #waits = new Set<() => void>();
  #queue: Promise<unknown> = Promise.resolve();
  #state: "open" | "closing" | "over" = "open";

  constructor(options: RequestOptions) {
    this.#options = options;
  }

  /** The call is ending, and `send` takes no more. */
  get closed(): boolean {
    return this.#state !== "open";
  }

  /** Requests take turns, since one that is lost and then overtaken would be refused for its number. */
  send(method: string, content: Partial<Content>): Promise<Outcome> {
    if (this.closed) return Promise.resolve(undefined);
    const turn = this.#queue;
    const outcome = turn.then(() => this.#transact(method, content));
    this.#queue = turn.then(() => this.pause(T2_MS, outcome));
    return outcome;
  }

  /** Ends the dialog. Earlier requests, such as the last word on a transfer, get `patienceMs` to go first. */
  async sendLast(method: string, content: Partial<Content>, patienceMs: number): Promise<Outcome> {
    await this.pause(patienceMs, this.#queue);
    const outcome = this.#transact(method, content);
    this.#state = "over";
    return outcome;
  }

  /** Waits this long, or until `sooner` resolves or the call is over. */
  pause(lengthMs: number, sooner?: Promise<unknown>): Promise<void> {
    if (this.#state === "over") return Promise.resolve();
    return new Promise((resolve) => {
      const finish = () => {
        this.#waits.delete(finish);
        cancel();
        resolve();
      };
      const cancel = this.#options.timers.after(lengthMs, finish);
      this.#waits.add(finish);
      void sooner?.then(finish);
    });
  }

  close(): void {
    if (!this.closed) this.#state = "closing";
  }

  /** Gives up on every request. */
  abandon(): void {
    this.#state = "over";
    for (const finish of this.#waits) finish();
  }

  #transact(method: string, { headers = [], body = "" }: Partial<Content>): Promise<Outcome> {
    const { agent, local, timers } = this.#options;
    const dialog = this.#options.dialog();
    if (!dialog || this.#state === "over") return Promise.resolve(undefined);
    const build = () => {
      const bare = dialog.request(method, agent.newVia(local));
      return { ...bare, headers: [...bare.headers, ...headers], body };
    };
    return new Promise((resolve) => {
      let ack: SipRequest | undefined;
      const settle = (response?: SipResponse) => {
        this.#waits.delete(settle);
        stopWaiting();
        stopResending();
        resolve(response);
      };
      this.#waits.add(settle);
      const stopWaiting = timers.after(TRANSACTION_MS, settle);
      const stopResending = agent.ask(build, dialog.nextHop, (response) => {
        if (response.status < 200) return;
        if (response.status < 300 && !ack && ["INVITE", "UPDATE"].includes(method)) dialog.followContact(response);
        if (response.status < 300 && method === "INVITE") {
          ack ??= dialog.request("ACK", agent.newVia(local), identify(response).sequence);
          agent.send(ack, dialog.nextHop);
        }
        settle(response);
      });
    });
  }
}
