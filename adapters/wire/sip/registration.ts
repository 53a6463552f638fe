import type { Cancel, Clock } from "../../../rig/ports/clock.ts";
import { MAX_FORWARDS, newToken } from "./compose.ts";
import type { Authentication } from "./digest.ts";
import { parameterOf, parseUri, uriOf } from "./fields.ts";
import { type Header, header, headerValues, type SipRequest, type SipResponse } from "./message.ts";
import { type Endpoint, sameEndpoint } from "./network.ts";
import { T1_MS, Timers } from "./timers.ts";
import type { LocalAddress, UserAgent } from "./user-agent.ts";

/** Short, since a rig that is killed leaves its binding behind for this long. */
const WANTED_SECONDS = 300;
const [FEWEST_SECONDS, MOST_SECONDS] = [2, 86_400];
const RETRY_MS = 30_000;
/** Time for a challenge and one lost packet. */
const UNREGISTER_MS = 3 * T1_MS;

interface RegistrationOptions {
  agent: UserAgent;
  clock: Clock;
  local: LocalAddress;
  peer: Endpoint;
  /** The address of record, such as sip:1001@pbx.example.com. */
  address: string;
  /** Such as the Route to a proxy. */
  headers: Header[];
  authenticate(): Authentication;
}

export interface RegisterOutcome {
  response: SipResponse;
  authentication: Authentication;
}

/** Keeps one binding at a registrar (RFC 3261 §10.2). */
export class Registration {
  readonly callId = newToken();
  readonly #options: RegistrationOptions;
  readonly #timers: Timers;
  readonly #tag = newToken();
  #sequence = 0;
  #seconds = WANTED_SECONDS;
  #stopAsking: Cancel = () => {};
  #stopWaiting: Cancel = () => {};
  /** The registrar may hold the binding. */
  #bound = false;

  constructor(options: RegistrationOptions) {
    this.#options = options;
    this.#timers = new Timers(options.clock);
  }

  /** Never resolves if nothing answers. From then on it is refreshed, and retried, until `close`. */
  async register(): Promise<RegisterOutcome> {
    this.#registerIn(RETRY_MS);
    let outcome = await this.#send(this.#seconds);
    const fewest = Number(header(outcome.response, "Min-Expires"));
    if (outcome.response.status === 423 && Number.isInteger(fewest) && fewest > this.#seconds) {
      this.#seconds = Math.min(fewest, MOST_SECONDS);
      outcome = await this.#send(this.#seconds);
    }
    if (outcome.response.status < 300) {
      this.#bound = true;
      this.#registerIn(500 * this.#grantedSeconds(outcome.response));
    }
    return outcome;
  }

  /** A registrar may drop a binding with its connection. */
  renew(): void {
    if (this.#bound) this.#registerIn(2 * T1_MS);
  }

  async close(): Promise<void> {
    this.#stopWaiting();
    if (this.#bound) {
      this.#bound = false;
      await Promise.race([this.#send(0), new Promise<void>((resolve) => this.#timers.after(UNREGISTER_MS, resolve))]);
    }
    this.#stopAsking();
    this.#timers.stop();
  }

  #registerIn(delayMs: number): void {
    this.#stopWaiting();
    this.#stopWaiting = this.#timers.after(delayMs, () => void this.register());
  }

  /** Only the latest is heard, so that a late answer to a refresh cannot undo `close`. */
  #send(seconds: number): Promise<RegisterOutcome> {
    const { agent, peer, authenticate } = this.#options;
    const authentication = authenticate();
    this.#stopAsking();
    return new Promise((resolve) => {
      let isLatest = true;
      const onResponse = (response: SipResponse) => {
        if (isLatest && response.status >= 200) resolve({ response, authentication });
      };
      const stop = agent.ask(() => this.#request(seconds), peer, onResponse, authentication);
      this.#stopAsking = () => {
        isLatest = false;
        stop();
      };
    });
  }

  #request(seconds: number): SipRequest {
    const { agent, local, address, headers } = this.#options;
    const bare = address.replace(/(@[^;]*);.*/, "$1");
    return {
      method: "REGISTER",
      uri: address.replace(/:[^@]*@/, ":"),
      headers: [
        agent.newVia(local),
        MAX_FORWARDS,
        ...headers,
        ["From", `<${bare}>;tag=${this.#tag}`],
        ["To", `<${bare}>`],
        ["Call-ID", this.callId],
        ["CSeq", `${++this.#sequence} REGISTER`],
        agent.contact(local),
        ["Expires", String(seconds)],
      ],
      body: "",
    };
  }

  /** The answer lists every phone of the account, each with its own time. */
  #grantedSeconds(response: SipResponse): number {
    const ours = headerValues(response, "Contact").find((one) =>
      sameEndpoint(this.#options.local, parseUri(uriOf(one))),
    );
    const granted = Number(parameterOf(ours ?? "", "expires") ?? header(response, "Expires"));
    return Math.max(FEWEST_SECONDS, Math.min(granted || this.#seconds, this.#seconds));
  }
}
