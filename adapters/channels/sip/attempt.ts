import type { DialContext, Target } from "../../../rig/ports/channel.ts";
import { after } from "../../../rig/ports/clock.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { codecsOf } from "../../wire/sdp/settings.ts";
import type { Authentication } from "../../wire/sip/digest.ts";
import type { SipRequest, SipResponse } from "../../wire/sip/message.ts";
import type { Endpoint, Network } from "../../wire/sip/network.ts";
import { T1_MS } from "../../wire/sip/timers.ts";
import type { CallHandler } from "../../wire/sip/user-agent.ts";
import { SipCall } from "./call.ts";
import type { Deadline } from "./deadline.ts";
import { type Refusal, rangOut, refused, unusableAnswer } from "./failures.ts";
import { Invitation } from "./invitation.ts";
import type { Invites } from "./invite.ts";
import type { Link } from "./link.ts";
import { cannotBind, silent } from "./link-failures.ts";
import { MediaSession } from "./media-session.ts";
import type { SipSettings } from "./protocol.ts";

/** How long a call that is given up waits for its CANCEL to take effect: time for two tries. */
const CANCEL_MS = 2 * T1_MS;
/** How long an interrupted call waits for the first response to an INVITE that may be on its way. */
const IN_FLIGHT_MS = 200;

export interface Dialling extends DialContext {
  network: Network;
  target: Target<SipSettings>;
  deadline: Deadline;
  invites: Invites;
}

export interface AttemptOptions extends Dialling {
  uri: string;
  link: Link;
  /** How long the server may stay silent, if less than the deadline allows. */
  patienceMs?: number;
  authenticate(to: Endpoint): Authentication;
}

/** Calls one address by one link. Gives the call, which closes the link as it ends, or a redirect. */
export async function attempt(options: AttemptOptions): Promise<Wire | Refusal> {
  const { network, target, clock, tap, link, invites, authenticate } = options;
  const { agent, host, local, peer } = link;
  const { settings } = target;
  const where = { host, publicHost: settings.publicAddress, signallingHost: peer.host };
  const media = await MediaSession.open({ network, clock, tap, settings, ...where }).catch(async (error) => {
    await link.close();
    throw cannotBind(error);
  });
  const release = () => {
    agent.calls.delete(invites.callId);
    agent.passages.delete(invites.callId);
    return link.close();
  };
  const call = new SipCall({ agent, clock, local, media, settings, release });
  agent.calls.set(invites.callId, whileRinging(call));
  agent.passages.set(invites.callId, { tap, authenticate });
  return new Attempt(call, options).run();
}

/** A 481 to an early UPDATE would end the ringing, so its offer is only declined (RFC 3311 §5.2). */
function whileRinging(call: SipCall): CallHandler {
  return {
    trace: (direction, message) => call.trace(direction, message),
    handle: ({ request, respond }) => respond(request.method !== "UPDATE" ? 481 : request.body ? 488 : 200),
  };
}

class Attempt {
  readonly #call: SipCall;
  readonly #options: AttemptOptions;
  readonly #startMs: number;
  /** The INVITE that has had no final response. */
  #pending: Invitation | undefined;
  #hasAudio = false;

  constructor(call: SipCall, options: AttemptOptions) {
    this.#call = call;
    this.#options = options;
    this.#startMs = options.clock.nowMs();
  }

  async run(): Promise<Wire | Refusal> {
    const { link, target } = this.#options;
    const { where } = link.destination;
    const audio = { codecs: codecsOf(target.settings), srtp: target.settings.srtp };
    try {
      const refusal = await this.#inviteUntilFinal();
      const { status } = refusal.response;
      if (status >= 400) throw refused(refusal, audio);
      if (status < 300 && !this.#hasAudio) throw unusableAnswer(where, this.#call.media.problem, audio);
      if (status < 300) return this.#call.wire();
      await this.#call.hangUp();
      return refusal;
    } catch (error) {
      await this.#abandon();
      throw error;
    }
  }

  async #inviteUntilFinal(): Promise<Refusal> {
    const { uri, link, invites, authenticate } = this.#options;
    const authentication = authenticate(link.peer);
    let offer = this.#call.invitation();
    for (let raised = 0; ; ) {
      const response = await this.#invite(authentication.sign(invites.next(uri, link, offer)));
      if (authentication.accept(response)) continue;
      const again = response.status === 422 && raised++ < 2 && this.#call.raiseInterval(response);
      if (!again) return { where: link.destination.where, response, authentication };
      offer = this.#call.invitation();
    }
  }

  async #invite(invite: SipRequest): Promise<SipResponse> {
    const { link, deadline, patienceMs, clock, invites } = this.#options;
    const { destination, agent } = link;
    const call = this.#call;
    const late = () => {
      const waitedMs = Math.round((clock.nowMs() - this.#startMs) / 1000) * 1000;
      const progress = this.#pending?.progress;
      return progress ? rangOut(destination.where, progress, waitedMs) : silent(destination, "INVITE", waitedMs);
    };
    const response = await deadline.step((fail, signal) => {
      link.watch("INVITE", fail, signal);
      if (patienceMs !== undefined) {
        const stopWaiting = after(clock, patienceMs, () => this.#pending?.progress ?? fail(late()));
        signal.addEventListener("abort", stopWaiting);
      }
      this.#pending = new Invitation({
        ...link,
        invite,
        onEarlyMedia: (sdp) => call.media.early(sdp),
        onAnswer: (dialog, answer, sdp) => {
          // A shared link can bring an answer long after the call was given up.
          if (!agent.calls.has(invites.callId)) {
            agent.request(dialog.request("BYE", agent.newVia(link.local)), dialog.nextHop);
            return;
          }
          agent.calls.set(invites.callId, call);
          call.establish(dialog, answer);
          this.#hasAudio = call.takeAnswer(sdp);
        },
      });
      return this.#pending.outcome;
    }, late);
    this.#pending = undefined;
    return response;
  }

  /** Leaves no call ringing or up at the far end, if it can be helped, and frees everything. */
  async #abandon(): Promise<void> {
    const { clock, signal } = this.#options;
    const invitation = this.#pending;
    invitation?.withdraw();
    if (invitation && (invitation.progress || signal.aborted)) {
      await new Promise<void>((resolve) => {
        const stopWaiting = after(clock, invitation.progress ? CANCEL_MS : IN_FLIGHT_MS, resolve);
        void invitation.outcome.then(stopWaiting).then(resolve);
      });
    }
    await this.#call.hangUp();
  }
}
