import type { Core } from "sip.js";
import type { SipResponse } from "../../wire/sip/message.ts";
import { onFinal, responseOf } from "./phone.ts";

/** The INVITE that starts a call, with its ACK and its CANCEL. */
export class Invitation {
  /** The first final response. It is undefined if none came in time. */
  readonly outcome: Promise<SipResponse | undefined>;
  readonly #sent: Core.OutgoingInviteRequest;
  #earlySdp = "";
  #state: "calling" | "withdrawing" | "cancelled" | "over" = "calling";
  #settle: (response: SipResponse | undefined) => void = () => {};

  /** `onAnswer` is called as the answer arrives, so that a request right behind it finds the call. */
  constructor(
    core: Core.UserAgentCore,
    request: Core.OutgoingRequestMessage,
    onAnswer: (session: Core.Session, sdp: string) => void,
  ) {
    this.outcome = new Promise((resolve) => (this.#settle = resolve));
    const finish = (response: SipResponse | undefined) => {
      this.#state = "over";
      this.#settle(response);
    };
    const onProgress = (response: Core.IncomingResponse) => {
      this.#earlySdp = response.message.body || this.#earlySdp;
      if (this.#state === "withdrawing") this.#cancel();
    };
    const onAccept = (response: Core.AckableIncomingResponseWithSession) => {
      const answer = responseOf(response);
      response.ack();
      // An answer that crossed the CANCEL, or a second one from a proxy that forks.
      if (this.#state !== "calling") {
        response.session.bye(onFinal(() => finish(answer)));
        return;
      }
      const body = response.message.body || this.#earlySdp;
      onAnswer(response.session, body);
      finish(answer && { ...answer, body });
    };
    this.#sent = core.invite(request, { ...onFinal(finish), onTrying: onProgress, onProgress, onAccept });
  }

  /** A CANCEL may only follow a provisional response (RFC 3261 §9.1), so it waits for one. */
  withdraw(): Promise<unknown> {
    if (this.#state === "calling") {
      this.#state = "withdrawing";
      if ((this.#sent as Core.InviteUserAgentClient).transaction.state === "Proceeding") this.#cancel();
    }
    return this.outcome;
  }

  #cancel(): void {
    this.#state = "cancelled";
    this.#sent.cancel();
  }
}
