import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import { G711_RATE } from "../../wire/codecs/g711.ts";
import type { CodecName } from "../../wire/sdp/codecs.ts";
import { Negotiator } from "../../wire/sdp/negotiator.ts";
import type { Dialog } from "../../wire/sip/dialog.ts";
import { type Content, type Header, type SipMessage, summarise } from "../../wire/sip/message.ts";
import { type DatagramSocket, type Endpoint, hostPort } from "../../wire/sip/network.ts";
import type { ServerTransaction } from "../../wire/sip/server-transactions.ts";
import { Timers } from "../../wire/sip/timers.ts";
import { ALLOW, CAPABILITIES, type CallHandler, type UserAgent } from "../../wire/sip/user-agent.ts";
import { Media } from "./media.ts";

export const CALL_HEADER = "X-Sidetone-Call";

/** Long enough for three tries of a BYE. */
const HANG_UP_MS = 2000;
const MAX_SIGNALS = 500;

interface CallOptions {
  agent: UserAgent;
  clock: Clock;
  /** Where the far end reaches `agent`. */
  local: Endpoint;
  peer: Endpoint;
  rtpSocket: DatagramSocket;
  codecs: readonly CodecName[];
  /** Called once, last, to free what the call does not own. */
  release(): Promise<void> | void;
}

type Ending = Omit<Extract<WireInput, { type: "ended" }>, "type">;

/** One call at either end: its media, and its dialog from the answer on. */
export class SipCall implements CallHandler {
  readonly negotiator: Negotiator;
  readonly media: Media;
  /** Set while the far end believes that the call is up. */
  dialog: Dialog | undefined;
  /** Resolves once the call has ended, for whatever reason, and is freed. */
  readonly closed: Promise<void>;
  readonly #options: CallOptions;
  readonly #inputs = new Mailbox<WireInput>();
  readonly #timers: Timers;
  #signals = 0;
  #ending = false;
  #free = () => {};

  constructor(options: CallOptions) {
    const { rtpSocket, clock, peer, codecs } = options;
    this.#options = options;
    this.#timers = new Timers(clock);
    this.negotiator = new Negotiator(rtpSocket.local, codecs);
    this.media = new Media({
      socket: rtpSocket,
      clock,
      signallingHost: peer.host,
      onInput: (input) => this.#inputs.post(input),
      onLost: () => this.#end({ how: "lost", detail: "The far end closed its media port and sent no BYE." }),
    });
    this.closed = new Promise<void>((resolve) => (this.#free = resolve)).then(async () => {
      this.#timers.stop();
      await Promise.all([this.media.close(), options.release()]);
    });
  }

  wire(): Wire {
    const { media } = this;
    const carriesKeys = media.agreement?.keysType !== undefined;
    return {
      sampleRate: G711_RATE,
      sendDelayMs: 0,
      carrier: "packets",
      listen: (listener) => this.#inputs.listen(listener),
      pack: (frame, index) => media.pack(frame, index),
      ...(carriesKeys && { pressKey: (...press) => media.sender.pressKey(...press) }),
      hangUp: () => this.hangUp(),
    };
  }

  /** The headers and body of an INVITE, an UPDATE or a 2xx to one. */
  content(sdp: string): Content {
    const contact: Header = ["Contact", `<sip:sidetone@${hostPort(this.#options.local)}>`];
    const type: Header[] = sdp ? [["Content-Type", "application/sdp"]] : [];
    return { headers: [contact, ALLOW, ...type], body: sdp };
  }

  trace(direction: "sent" | "received", message: SipMessage): void {
    if (++this.#signals > MAX_SIGNALS) return;
    this.#inputs.post({ type: "signal", atMs: this.#options.clock.nowMs(), direction, summary: summarise(message) });
  }

  handle(transaction: ServerTransaction): void {
    const { request, respond } = transaction;
    if (!this.dialog?.holds(request)) respond(481);
    else if (!this.dialog.advance(request)) respond(500);
    else if (request.method === "BYE") this.#takeBye(transaction);
    else if (this.#ending) respond(481);
    else if (request.method === "OPTIONS") respond(200, { headers: CAPABILITIES });
    else if (this.negotiate(transaction)) this.dialog.followContact(request);
  }

  /**
   * Answers an INVITE or UPDATE, and says whether it was accepted. An INVITE with no offer is sent one, and its ACK
   * brings the answer. `onConfirmed` is called on an ACK that leaves the call with audio.
   */
  negotiate(transaction: ServerTransaction, onConfirmed?: () => void): boolean {
    const { method, body: offer } = transaction.request;
    const answer = offer ? this.negotiator.answer(offer) : undefined;
    if (offer && !answer) {
      transaction.respond(488);
      return false;
    }
    if (answer) this.media.follow(answer.agreement);
    transaction.onAck = (ack) => {
      if (!ack) return this.#end({ how: "lost", detail: "The far end never acknowledged the answer to its INVITE." });
      if (answer || this.takeAnswer(ack.body)) return onConfirmed?.();
      this.#end({ how: "protocol", detail: "The far end's ACK held no SDP answer with PCMU or PCMA." });
    };
    transaction.respond(200, this.content(answer?.sdp ?? (method === "INVITE" ? this.negotiator.offer() : "")));
    return true;
  }

  /** Says whether the SDP answer could be used. */
  takeAnswer(sdp: string): boolean {
    const agreement = this.negotiator.accept(sdp);
    if (agreement) this.media.follow(agreement);
    return agreement !== undefined;
  }

  hangUp(): Promise<void> {
    this.#end();
    return this.closed;
  }

  /** For when the call is taken down from outside, so that whoever listens learns of it. */
  shutDown(): Promise<void> {
    this.#end({ how: "hung-up", detail: "This end stopped listening for SIP." });
    return this.closed;
  }

  #takeBye(bye: ServerTransaction): void {
    bye.respond(200);
    this.dialog = undefined;
    if (this.#ending) this.#free();
    // Not at once: the last of the goodbye may be waiting at the media socket.
    else this.#timers.after(0, () => this.#end({ how: "hung-up", detail: "The far end sent BYE." }));
  }

  #end(ending?: Ending): void {
    if (this.#ending) return;
    this.#ending = true;
    // `closed` waits for it.
    void this.media.close();
    if (this.dialog) this.#sendBye(this.dialog);
    else this.#free();
    if (!ending) return;
    this.#inputs.post({ type: "ended", ...ending });
    this.#inputs.close();
  }

  #sendBye(dialog: Dialog): void {
    const { agent, local } = this.#options;
    const stopResending = agent.request(dialog.request("BYE", agent.newVia(local)), dialog.nextHop, ({ status }) => {
      if (status >= 200) this.#free();
    });
    this.#timers.after(HANG_UP_MS, () => {
      stopResending();
      this.#free();
    });
  }
}
