import type { HangUpCause } from "../../../rig/model/telephony.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import type { Dialog } from "../../wire/sip/dialog.ts";
import { type Content, type SipMessage, type SipResponse, summarise } from "../../wire/sip/message.ts";
import type { Endpoint } from "../../wire/sip/network.ts";
import { causeOf, reasonHeaders } from "../../wire/sip/reason.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { T1_MS, Timers } from "../../wire/sip/timers.ts";
import { CAPABILITIES, type CallHandler, type UserAgent } from "../../wire/sip/user-agent.ts";
import { Changes } from "./changes.ts";
import { DialogRequests } from "./dialog-requests.ts";
import type { InCallSettings } from "./in-call-settings.ts";
import { InfoKeys, takeInfo } from "./info-keys.ts";
import type { MediaSession } from "./media-session.ts";
import { type Ending, Offers, type SdpRewrite } from "./offers.ts";
import { Transfers } from "./transfers.ts";

export type { SdpRewrite };

export const CALL_HEADER = "X-Sidetone-Call";

/** Long enough for three tries of a BYE. */
const HANG_UP_MS = 2000;
const MAX_SIGNALS = 500;

interface CallOptions {
  agent: UserAgent;
  clock: Clock;
  /** Where the far end reaches `agent`. */
  local: Endpoint;
  /** The call closes it. */
  media: MediaSession;
  settings?: InCallSettings;
  rewrite?: SdpRewrite;
  /** Called once, last, to free what the call does not own. */
  release(): Promise<void> | void;
}

/** One call at either end: its media, and its dialog from the answer on. */
export class SipCall implements CallHandler {
  readonly media: MediaSession;
  /** Set while the far end believes that the call is up. */
  dialog: Dialog | undefined;
  /** Resolves once the call has ended, for whatever reason, and is freed. */
  readonly closed: Promise<void>;
  readonly #options: CallOptions;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #timers: Timers;
  readonly #requests: DialogRequests;
  readonly #offers: Offers;
  readonly #changes: Changes;
  readonly #transfers: Transfers;
  #signals = 0;
  #ending = false;
  #free = () => {};

  constructor(options: CallOptions) {
    const { agent, clock, local, media, settings = {}, rewrite = {} } = options;
    const onInput = (input: WireInput) => this.#inputs.post(input);
    const timers = new Timers(clock);
    const requests = new DialogRequests({ agent, local, timers, dialog: () => this.dialog });
    const parts = { media, timers, requests, contact: agent.contact(local), onInput };
    const onAgreed = () => this.#changes.noteAgreement();
    const offers = new Offers({ ...parts, settings, rewrite, onAgreed, end: this.#end.bind(this) });
    const method = settings.changeBy === "update" ? "UPDATE" : "INVITE";
    this.media = media;
    this.#options = options;
    this.#timers = timers;
    this.#requests = requests;
    this.#offers = offers;
    this.#changes = new Changes({ ...parts, offers, method, isOver: () => requests.closed });
    this.#transfers = new Transfers(parts);
    media.listen({
      onInput,
      onLost: () => this.#end({ how: "lost", detail: "The far end closed its media port and sent no BYE." }),
    });
    this.closed = new Promise<void>((resolve) => (this.#free = resolve)).then(async () => {
      requests.abandon();
      timers.stop();
      await Promise.all([media.close(), options.release()]);
    });
  }

  wire(): Wire {
    const { media } = this;
    const byInfo = this.#options.settings?.keys === "info";
    const keys: Pick<Wire, "pressKey"> = byInfo ? new InfoKeys(this.#requests, this.#timers) : media;
    return {
      sampleRate: media.sampleRate,
      sendDelayMs: media.sendDelayMs,
      carrier: "packets",
      listen: (listener) => this.#inputs.listen(listener),
      pack: (frame, index) => media.pack(frame, index),
      ...((byInfo || media.carriesKeys) && { pressKey: (...press) => keys.pressKey?.(...press) }),
      change: (change) => this.#changes.make(change),
      transfer: (target) => this.#transfers.ask(target),
      hangUp: (cause) => this.hangUp(cause),
    };
  }

  /** The headers and offer of an INVITE that starts the call. */
  invitation(): Content {
    return this.#offers.request(this.media.offer());
  }

  /** Takes a 422 to that INVITE, and says whether a new `invitation` might do better. */
  raiseInterval(refusal: SipResponse): boolean {
    return this.#offers.session.raise(refusal);
  }

  /** Takes the 2xx to that INVITE. */
  establish(dialog: Dialog, response: SipResponse): void {
    this.dialog = dialog;
    this.#offers.establish(response);
  }

  /** Says whether the SDP answer to that INVITE could be used. */
  takeAnswer(sdp: string): boolean {
    if (!this.media.accept(sdp)) return false;
    this.#changes.noteAgreement();
    return true;
  }

  /**
   * Answers an INVITE or UPDATE, and says whether it was accepted. An INVITE with no offer is sent one, and its ACK
   * brings the answer. `onConfirmed` is called on an ACK that leaves the call with audio.
   */
  negotiate(transaction: ServerTransaction, onConfirmed?: () => void): boolean {
    return this.#offers.answer(transaction, onConfirmed);
  }

  trace(direction: "sent" | "received", message: SipMessage): void {
    if (++this.#signals > MAX_SIGNALS) return;
    this.#inputs.post({ type: "signal", atMs: this.#options.clock.nowMs(), direction, summary: summarise(message) });
  }

  handle(transaction: ServerTransaction): void {
    const { request, respond } = transaction;
    const { method } = request;
    if (!this.dialog?.holds(request)) respond(481);
    else if (!this.dialog.advance(request)) respond(500);
    else if (method === "BYE") this.#takeBye(transaction);
    else if (this.#ending) respond(481);
    else if (method === "REFER") this.#transfers.takeRefer(transaction);
    else if (method === "NOTIFY") this.#transfers.takeNotify(transaction);
    else if (method === "INFO") takeInfo(transaction, (key) => this.media.takeKey(key));
    else if (method === "OPTIONS" || method === "PRACK") respond(200, { headers: CAPABILITIES });
    else if (this.negotiate(transaction)) this.dialog?.followContact(request);
  }

  hangUp(cause?: HangUpCause): Promise<void> {
    this.#end(undefined, cause);
    return this.closed;
  }

  /** For when the call is taken down from outside, so that whoever listens learns of it. */
  shutDown(): Promise<void> {
    this.#end({ how: "hung-up", detail: "This end stopped listening for SIP." });
    return this.closed;
  }

  disconnected(detail: string): void {
    this.dialog = undefined;
    this.#end({ how: "lost", detail });
    this.#free();
  }

  #takeBye({ request, respond }: ServerTransaction): void {
    respond(200);
    this.dialog = undefined;
    this.#requests.close();
    const cause = causeOf(request) ?? {};
    if (this.#ending) this.#free();
    // Not at once: the last of the goodbye may be waiting at the media socket.
    else this.#timers.after(0, () => this.#end({ how: "hung-up", detail: "The far end sent BYE.", cause }));
  }

  #end(ending?: Ending, tell?: HangUpCause): void {
    if (this.#ending) return;
    this.#ending = true;
    this.#requests.close();
    this.#transfers.close();
    // `closed` waits for it.
    void this.media.close();
    if (this.dialog) this.#sendBye(tell);
    else this.#free();
    if (!ending) return;
    this.#inputs.post({ type: "ended", ...ending });
    this.#inputs.close();
  }

  #sendBye(cause?: HangUpCause): void {
    this.#timers.after(HANG_UP_MS, this.#free);
    void this.#requests.sendLast("BYE", { headers: reasonHeaders(cause) }, T1_MS / 2).then(this.#free);
  }
}
