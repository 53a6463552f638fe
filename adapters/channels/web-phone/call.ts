import type { Core } from "sip.js";
import type { HangUpCause } from "../../../rig/model/telephony.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { Mailbox } from "../../../rig/ports/mailbox.ts";
import type { Wire, WireInput } from "../../../rig/ports/wire.ts";
import type { Peer } from "../../wire/ice/peer.ts";
import { type SipMessage, summarise } from "../../wire/sip/message.ts";
import { causeOf, reasonHeaders } from "../../wire/sip/reason.ts";
import { T1_MS, Timers } from "../../wire/sip/timers.ts";
import { InfoKeys, takeInfo } from "../sip/info-keys.ts";
import { Transfers } from "../sip/transfers.ts";
import { type Asking, askingOf, Requests } from "./dialog.ts";
import { Holds } from "./holds.ts";
import { contactOf, sessionHeaders } from "./phone.ts";
import type { SipSocket } from "./socket.ts";

type Ending = Omit<Extract<WireInput, { type: "ended" }>, "type">;

/** For the BYE, a REGISTER and the closing of the socket together. */
export const RELEASE_MS = 1000;
/** A PBX may close the media just before it sends its BYE, which has the cause. */
export const BYE_WAIT_MS = 2000;
const MAX_SIGNALS = 2000;

/** One end of a call that has SIP for its signalling and a `Peer` for its media. It owns both, and frees them. */
export class WebCall {
  readonly timers: Timers;
  /** Resolves if the far end, or the network, ends the call. */
  readonly ended: Promise<Ending>;
  /** What must be taken back before the socket closes, such as an unanswered INVITE. */
  readonly withdrawals: (() => Promise<unknown>)[] = [];
  readonly #clock: Clock;
  readonly #peer: Peer;
  readonly #inputs = new Mailbox<WireInput>();
  #line: { socket: SipSocket; core: Core.UserAgentCore } | undefined;
  #dialog: { requests: Requests; holds: Holds; transfers: Transfers } | undefined;
  #signals = 0;
  /** It outranks whatever else ends the call in the same moment. */
  #byeTaken: Ending | undefined;
  #onEnded: (ending: Ending) => void = () => {};
  #released: Promise<void> | undefined;

  constructor(clock: Clock, peer: Peer) {
    this.timers = new Timers(clock);
    this.ended = new Promise((resolve) => (this.#onEnded = resolve));
    this.#clock = clock;
    this.#peer = peer;
    peer.listen((input) => {
      if (input.type !== "ended") this.#inputs.post(input);
      else if (input.how !== "hung-up") this.#end(input);
      else {
        const detail = "The far end closed the media and sent no BYE.";
        this.timers.after(BYE_WAIT_MS, () => this.#end({ how: "lost", detail }));
      }
    });
  }

  attach(socket: SipSocket, core: Core.UserAgentCore): void {
    this.#line = { socket, core };
    void socket.closed.then(() => {
      this.#dialog?.requests.abandon();
      this.#end({ how: "lost", detail: "The WebSocket closed with no BYE." });
    });
  }

  trace(direction: "sent" | "received", message: SipMessage): void {
    if (++this.#signals > MAX_SIGNALS) return;
    this.#inputs.post({ type: "signal", atMs: this.#clock.nowMs(), direction, summary: summarise(message) });
  }

  /** The call has been answered, and from now on must be ended by a BYE. */
  establish(core: Core.UserAgentCore, session: Core.Session, first: { ours: string; theirs: string }): void {
    const { timers } = this;
    const post = (input: WireInput) => this.#inputs.post(input);
    const requests = new Requests(session, timers);
    const holds = new Holds({ peer: this.#peer, requests, first, headers: sessionHeaders(core), post });
    const transfers = new Transfers({ requests, timers, contact: contactOf(core), onInput: post });
    this.#dialog = { requests, holds, transfers };
    session.delegate = {
      onBye: (bye) => this.#takeBye(askingOf(bye)),
      onInvite: (invite) => holds.takeInvite(askingOf(invite)),
      onAck: ({ message }) => holds.takeAck(message.body),
      onInfo: (info) => takeInfo(askingOf(info), (key) => post({ type: "key", key })),
      onRefer: (refer) => transfers.takeRefer(askingOf(refer)),
      onNotify: (notify) => transfers.takeNotify(askingOf(notify)),
    };
  }

  /** Resolves once the media of an established call is up. */
  async connected(keysByInfo: boolean): Promise<Wire> {
    const media = await this.#peer.connected();
    if (!this.#dialog) throw new Error("The call has no dialog.");
    const { requests, holds, transfers } = this.#dialog;
    const infoKeys = new InfoKeys(requests, this.timers);
    return {
      ...media,
      listen: (listener) => this.#inputs.listen(listener),
      pressKey: keysByInfo ? (key, lengthMs) => infoKeys.pressKey(key, lengthMs) : media.pressKey,
      change: (change) => holds.change(change),
      transfer: (target) => transfers.ask(target),
      hangUp: (cause) => this.hangUp(cause),
    };
  }

  hangUp(cause?: HangUpCause): Promise<void> {
    this.#released ??= this.#release(cause);
    return this.#released;
  }

  #takeBye({ request, respond }: Asking): void {
    respond(200);
    this.#dialog?.requests.abandon();
    const ending: Ending = { how: "hung-up", detail: "The far end sent BYE.", cause: causeOf(request) ?? {} };
    // Not at once: the last of the goodbye may be waiting at the media socket.
    this.timers.after(0, () => this.#end(ending));
    this.#byeTaken = ending;
  }

  #end(ending: Ending): void {
    if (this.#released) return;
    void this.hangUp();
    const last = this.#byeTaken ?? ending;
    this.#inputs.post({ type: "ended", ...last });
    this.#inputs.close();
    this.#onEnded(last);
  }

  async #release(cause?: HangUpCause): Promise<void> {
    const outOfTime = new Promise((resolve) => this.timers.after(RELEASE_MS, () => resolve(undefined)));
    const { requests, holds, transfers } = this.#dialog ?? {};
    holds?.close();
    transfers?.close();
    const bye = requests?.closed === false ? requests.bye({ headers: reasonHeaders(cause) }, T1_MS / 2) : undefined;
    const said = Promise.all([bye, ...this.withdrawals.map((withdraw) => withdraw())]);
    await Promise.all([this.#peer.close(), Promise.race([said, outOfTime, this.#line?.socket.closed])]);
    requests?.abandon();
    await this.#line?.socket.close(outOfTime);
    this.#line?.core.dispose();
    this.timers.stop();
    this.#inputs.close();
  }
}
