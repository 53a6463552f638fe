import type { Cancel } from "../../../rig/ports/clock.ts";
import { sequelTo } from "../../wire/sip/compose.ts";
import { Dialog } from "../../wire/sip/dialog.ts";
import { header, headerValues, identify, type SipRequest, type SipResponse } from "../../wire/sip/message.ts";
import type { Endpoint } from "../../wire/sip/network.ts";
import type { LocalAddress, UserAgent } from "../../wire/sip/user-agent.ts";

const MAX_FORKS = 8;

interface InvitationOptions {
  agent: UserAgent;
  invite: SipRequest;
  local: LocalAddress;
  peer: Endpoint;
  onEarlyMedia(sdp: string): void;
  /** Called as the answer arrives, so that a request right behind it finds the dialog. */
  onAnswer(dialog: Dialog, response: SipResponse, sdp: string): void;
}

/** One phone that has responded, and not yet answered. */
interface Early {
  dialog: Dialog;
  sdp: string;
  /** The RSeq that was acknowledged last. */
  acknowledged?: number;
}

/** An INVITE that starts a call, with its PRACKs, its ACKs and its CANCEL (RFC 3261 §13.2). */
export class Invitation {
  /** The first final response. It never comes if the far end sends none. */
  readonly outcome: Promise<SipResponse>;
  /** The latest provisional response. */
  progress: SipResponse | undefined;
  readonly #options: InvitationOptions;
  readonly #stopResending: Cancel;
  readonly #acks = new Map<string | undefined, () => void>();
  readonly #early = new Map<string | undefined, Early>();
  #state: "calling" | "withdrawing" | "over" = "calling";
  #settle: (response: SipResponse) => void = () => {};

  constructor(options: InvitationOptions) {
    this.#options = options;
    this.outcome = new Promise((resolve) => (this.#settle = resolve));
    this.#stopResending = options.agent.request(options.invite, options.peer, (response) => this.#take(response));
  }

  /** A CANCEL may only follow a provisional response (§9.1), so it waits for one. */
  withdraw(): void {
    if (this.#state !== "calling") return;
    this.#state = "withdrawing";
    this.#stopResending();
    if (this.progress) this.#cancel();
  }

  #cancel(): void {
    const { agent, invite, peer } = this.#options;
    this.#state = "over";
    agent.request(sequelTo(invite), peer);
  }

  #take(response: SipResponse): void {
    if (response.status < 200) {
      this.progress = response;
      if (this.#state === "withdrawing") this.#cancel();
      this.#takeProgress(response);
      return;
    }
    this.#state = "over";
    if (response.status < 300) this.#acknowledge(response);
    this.#settle(response);
  }

  #takeProgress(response: SipResponse): void {
    const { agent, invite, local, peer, onEarlyMedia } = this.#options;
    const { toTag, sequence } = identify(response);
    if (response.status === 100 || (!this.#early.has(toTag) && this.#early.size === MAX_FORKS)) return;
    const early = this.#early.get(toTag) ?? { dialog: Dialog.asCaller(invite, response, peer), sdp: "" };
    this.#early.set(toTag, early);
    const number = Number(header(response, "RSeq"));
    if (Number.isInteger(number) && headerValues(response, "Require").some((name) => /^100rel$/i.test(name))) {
      // RFC 3262 §4: a copy, or one that has overtaken another, is not taken.
      if (early.acknowledged !== undefined && number !== early.acknowledged + 1) return;
      early.acknowledged = number;
      const dialog = Dialog.asCaller(invite, response, peer, early.dialog);
      early.dialog = dialog;
      const prack = (): SipRequest => {
        const request = early.dialog.request("PRACK", agent.newVia(local));
        return { ...request, headers: [...request.headers, ["RAck", `${number} ${sequence} INVITE`]] };
      };
      agent.ask(prack, dialog.nextHop);
    }
    if (!response.body) return;
    early.sdp = response.body;
    onEarlyMedia(response.body);
  }

  #acknowledge(response: SipResponse): void {
    const { toTag, sequence } = identify(response);
    const resendAck = this.#acks.get(toTag);
    resendAck?.();
    if (resendAck || this.#acks.size === MAX_FORKS) return;

    const { agent, invite, local, peer, onAnswer } = this.#options;
    const early = this.#early.get(toTag);
    const dialog = Dialog.asCaller(invite, response, peer, early?.dialog);
    if (early) early.dialog = dialog;
    // It repeats no credentials, though §13.2.2.4 asks for that: they would pass the proxy and reach the phone.
    const ack = dialog.request("ACK", agent.newVia(local), sequence);
    const sendAck = () => agent.send(ack, dialog.nextHop);
    this.#acks.set(toTag, sendAck);
    sendAck();
    // A proxy that forks can bring answers from several phones. The first has the call.
    if (this.#acks.size === 1) onAnswer(dialog, response, response.body || (early?.sdp ?? ""));
    else agent.ask(() => dialog.request("BYE", agent.newVia(local)), dialog.nextHop);
  }
}
