import { Core } from "sip.js";
import { newToken } from "../../wire/sip/compose.ts";
import { parameterOf } from "../../wire/sip/fields.ts";
import { header, headerValues, type SipResponse } from "../../wire/sip/message.ts";
import type { Timers } from "../../wire/sip/timers.ts";
import { contactOf, onFinal, optionsOf } from "./phone.ts";

const ASKED_SECONDS = 600;
const MIN_REFRESH_MS = 5000;

/** One call's binding at the registrar (RFC 3261 §10.2). */
export class Registration {
  /** The latest REGISTER. */
  request: Core.OutgoingRequestMessage | undefined;
  readonly #core: Core.UserAgentCore;
  readonly #account: Core.URI;
  readonly #timers: Timers;
  readonly #callId = newToken();
  #state: "unbound" | "bound" | "removed" = "unbound";

  constructor(core: Core.UserAgentCore, account: Core.URI, timers: Timers) {
    this.#core = core;
    this.#account = account;
    this.#timers = timers;
  }

  /** Gives the final response. A binding that is granted is kept fresh. */
  async bind(seconds = ASKED_SECONDS): Promise<SipResponse | undefined> {
    if (this.#state === "removed") return undefined;
    const response = await this.#register(seconds);
    const least = response?.status === 423 ? Number(header(response, "Min-Expires")) : 0;
    if (least > seconds && seconds === ASKED_SECONDS) return this.bind(least);
    if (!response || response.status >= 300) return response;
    this.#state = "bound";
    const { host } = this.#core.configuration.contact.uri;
    const ours = headerValues(response, "Contact").find((contact) => contact.includes(host)) ?? "";
    const granted = Number(parameterOf(ours, "expires") ?? header(response, "Expires")) || seconds;
    this.#timers.after(Math.max(MIN_REFRESH_MS, 500 * Math.min(granted, ASKED_SECONDS)), () => void this.bind(seconds));
    return response;
  }

  async remove(): Promise<void> {
    const wasBound = this.#state === "bound";
    this.#state = "removed";
    if (wasBound) await this.#register(0);
  }

  #register(seconds: number): Promise<SipResponse | undefined> {
    const [core, account] = [this.#core, this.#account];
    const registrar = new Core.URI(account.scheme, "", account.host, account.port);
    const { extraHeaders } = optionsOf({ headers: [contactOf(core), ["Expires", String(seconds)]] });
    const sequence = { callId: this.#callId, cseq: (this.request?.cseq ?? 0) + 1 };
    const request = core.makeOutgoingRequestMessage("REGISTER", registrar, account, account, sequence, extraHeaders);
    this.request = request;
    return new Promise((resolve) => core.register(request, onFinal(resolve)));
  }
}
