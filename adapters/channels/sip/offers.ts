import type { WireInput } from "../../../rig/ports/wire.ts";
import {
  type Content,
  type Header,
  header,
  headerValues,
  type SipMessage,
  type SipResponse,
} from "../../wire/sip/message.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { T1_MS, type Timers, TRANSACTION_MS } from "../../wire/sip/timers.ts";
import { ALLOW } from "../../wire/sip/user-agent.ts";
import type { DialogRequests, Outcome } from "./dialog-requests.ts";
import type { InCallSettings } from "./in-call-settings.ts";
import type { MediaSession } from "./media-session.ts";
import { SessionTimer, TOO_SHORT } from "./session-timer.ts";

const MAX_TRIES = 4;
const MAX_RETRY_AFTER_SECONDS = 10;

/** Lets an answering end misstate its own answers. */
export interface SdpRewrite {
  /** Changes only what is sent. */
  answer?(sdp: string): string;
}

export type Ending = Omit<Extract<WireInput, { type: "ended" }>, "type">;

interface OfferOptions {
  media: MediaSession;
  requests: DialogRequests;
  timers: Timers;
  contact: Header;
  settings: InCallSettings;
  rewrite: SdpRewrite;
  /** An offer of the far end's, or the first answer, has taken effect. */
  onAgreed(): void;
  /** `tell` is what the BYE says of it. */
  end(ending: Ending, tell?: Ending["cause"]): void;
}

/** A call's INVITEs and UPDATEs, both ways. Only one offer may be open at a time (RFC 3261 §14, RFC 3311 §5). */
export class Offers {
  readonly session: SessionTimer;
  readonly #options: OfferOptions;
  #turns: Promise<unknown> = Promise.resolve();
  #placedTheCall = false;
  #farEndTakesUpdate = false;
  #offering = false;
  /** The far end's latest INVITE, until its ACK. If it had no offer, this end's is open meanwhile. */
  #unacknowledged: { hadOffer: boolean } | undefined;

  constructor(options: OfferOptions) {
    const { timers, settings, end } = options;
    this.#options = options;
    this.session = new SessionTimer({
      timers,
      wantedMs: settings.sessionTimer,
      weRefresh: settings.refresher && settings.refresher === "rig",
      refresh: () => void this.inTurn(() => this.#refresh()),
      onExpiry: (detail) => end({ how: "lost", detail }, { sip: 408, q850: 102, text: "Session timer expired" }),
    });
  }

  /** The headers and body of an INVITE or UPDATE. */
  request(sdp: string): Content {
    return this.#content(sdp, this.session.requestHeaders());
  }

  /** Takes the 2xx to the INVITE that started the call. */
  establish(response: SipResponse): void {
    this.#placedTheCall = true;
    this.#noteAllow(response);
    this.session.takeAnswer(response);
  }

  /** See `SipCall.negotiate`. */
  answer(transaction: ServerTransaction, onConfirmed?: () => void): boolean {
    const { media, rewrite, onAgreed } = this.#options;
    const { request, respond } = transaction;
    const { method, body: offer } = request;
    const refuse = (status: number, headers?: Header[]) => {
      respond(status, { headers });
      return false;
    };
    const isOpen = this.#offering || this.#unacknowledged?.hadOffer === false;
    if (isOpen && (offer || method === "INVITE")) return refuse(491);
    if (this.session.isTooShort(request)) return refuse(422, TOO_SHORT);
    const answer = offer ? media.answer(offer) : "";
    if (answer === undefined) return refuse(488);

    this.#noteAllow(request);
    if (method === "INVITE") this.#awaitAck(transaction, onConfirmed);
    const sdp = answer ? (rewrite.answer?.(answer) ?? answer) : method === "INVITE" ? media.offer() : "";
    respond(200, this.#content(sdp, this.session.answer(request)));
    if (answer) onAgreed();
    return true;
  }

  /** Runs `work` once this end's earlier work is done. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.#turns.then(work);
    this.#turns = result;
    return result;
  }

  /**
   * Offers what `prepare` gives, and again if the far end asks for patience. Call it `inTurn`. `agreed` is false unless
   * the answer took effect. With no `prepare` it sends no offer, which only an UPDATE may do.
   */
  async exchange(
    method: string,
    prepare?: () => Promise<string> | string,
  ): Promise<{ response: Outcome; agreed: boolean }> {
    const { requests, end } = this.#options;
    for (let tries = 1; ; tries++) {
      while (this.#unacknowledged && !requests.closed) await requests.pause(T1_MS / 10);
      const { response, agreed } = await this.#try(method, prepare);
      if (requests.closed) return { response: undefined, agreed: false };
      const waitMs = response && tries < MAX_TRIES ? this.#waitAfter(response) : undefined;
      if (waitMs !== undefined) {
        await requests.pause(waitMs);
        continue;
      }
      // RFC 3261 §12.2.1.2: the far end is gone, or has forgotten the call.
      const name = method === "INVITE" ? "a re-INVITE" : "an UPDATE";
      if (!response)
        end({ how: "lost", detail: `The far end did not answer ${name} within ${TRANSACTION_MS / 1000} s.` });
      else if ([408, 481].includes(response.status))
        end({ how: "lost", detail: `The far end answered ${name} with ${response.status}, so the call is gone.` });
      return { response, agreed };
    }
  }

  async #try(method: string, prepare?: () => Promise<string> | string) {
    const { media, requests } = this.#options;
    if (requests.closed) return { response: undefined, agreed: false };
    this.#offering = prepare !== undefined;
    let agreed = false;
    try {
      const response = await requests.send(method, this.request((await prepare?.()) ?? ""));
      if (response && response.status < 300 && !requests.closed) {
        this.session.takeAnswer(response);
        agreed = prepare !== undefined && media.accept(response.body) !== undefined;
      }
      return { response, agreed };
    } finally {
      if (prepare && !agreed && !requests.closed) media.rollback();
      this.#offering = false;
    }
  }

  /** Undefined if the response stands. */
  #waitAfter(response: SipResponse): number | undefined {
    // §14.1: when offers cross, the end that placed the call waits the longer.
    if (response.status === 491) return this.#placedTheCall ? 2100 + 1900 * Math.random() : 2000 * Math.random();
    if (response.status === 422) return this.session.raise(response) ? 0 : undefined;
    const seconds = Number.parseInt(header(response, "Retry-After") ?? "", 10);
    return response.status === 500 && seconds <= MAX_RETRY_AFTER_SECONDS ? 1000 * seconds : undefined;
  }

  async #refresh(): Promise<void> {
    if (this.#farEndTakesUpdate) {
      const { response } = await this.exchange("UPDATE");
      if (!response || response.status < 300) return;
    }
    await this.exchange("INVITE", () => this.#options.media.offer());
  }

  #awaitAck(transaction: ServerTransaction, onConfirmed?: () => void): void {
    const { media, onAgreed, end } = this.#options;
    const invite = { hadOffer: transaction.request.body !== "" };
    this.#unacknowledged = invite;
    transaction.onAck = (ack) => {
      const isLatest = this.#unacknowledged === invite;
      if (isLatest) this.#unacknowledged = undefined;
      // A later INVITE shows that the answer arrived, whatever became of its ACK.
      if (!ack && isLatest)
        return end({ how: "lost", detail: "The far end never acknowledged the answer to its INVITE." });
      if (!invite.hadOffer && !media.accept(ack?.body ?? ""))
        return end({
          how: "protocol",
          detail: `The SDP answer in the far end's ACK cannot be used: ${media.problem}.`,
        });
      if (!invite.hadOffer) onAgreed();
      onConfirmed?.();
    };
  }

  #noteAllow(message: SipMessage): void {
    this.#farEndTakesUpdate ||= headerValues(message, "Allow").includes("UPDATE");
  }

  #content(sdp: string, timer: Header[]): Content {
    const type: Header[] = sdp ? [["Content-Type", "application/sdp"]] : [];
    return {
      headers: [this.#options.contact, ALLOW, ["Supported", "timer, norefersub"], ...timer, ...type],
      body: sdp,
    };
  }
}
