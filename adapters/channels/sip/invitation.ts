import type { Cancel } from "../../../rig/ports/clock.ts";
import { sequelTo } from "../../wire/sip/compose.ts";
import { Dialog } from "../../wire/sip/dialog.ts";
import { identify, type SipRequest, type SipResponse } from "../../wire/sip/message.ts";
import type { Endpoint } from "../../wire/sip/network.ts";
import type { UserAgent } from "../../wire/sip/user-agent.ts";

const MAX_FORKS = 8;

interface InvitationOptions {
  agent: UserAgent;
  invite: SipRequest;
  local: Endpoint;
  peer: Endpoint;
  onProgress(response: SipResponse): void;
  /** Called as the answer arrives, so that a request right behind it finds the dialog. */
  onAnswer(dialog: Dialog, response: SipResponse): void;
}

/** An INVITE that starts a call, with its ACKs and its CANCEL (RFC 3261 §13.2). */
export class Invitation {
  /** The first final response. It never comes if the far end sends none. */
  readonly outcome: Promise<SipResponse>;
  /** The latest provisional response. */
  progress: SipResponse | undefined;
  readonly #options: InvitationOptions;
  readonly #stopResending: Cancel;
  readonly #acks = new Map<string | undefined, () => void>();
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
      this.#options.onProgress(response);
      return;
    }
    this.#state = "over";
    if (response.status < 300) this.#acknowledge(response);
    this.#settle(response);
  }

  #acknowledge(response: SipResponse): void {
    const { toTag, sequence } = identify(response);
    const resendAck = this.#acks.get(toTag);
    resendAck?.();
    if (resendAck || this.#acks.size === MAX_FORKS) return;

    const { agent, invite, local, peer, onAnswer } = this.#options;
    const dialog = Dialog.asCaller(invite, response, peer);
    const ack = dialog.request("ACK", agent.newVia(local), sequence);
    const sendAck = () => agent.send(ack, dialog.nextHop);
    this.#acks.set(toTag, sendAck);
    sendAck();
    // A proxy that forks can bring answers from several phones. The first has the call.
    if (this.#acks.size === 1) onAnswer(dialog, response);
    else agent.request(dialog.request("BYE", agent.newVia(local)), dialog.nextHop);
  }
}
