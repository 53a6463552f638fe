import { Core } from "sip.js";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { Dial, DialContext, Target } from "../../../rig/ports/channel.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { Peer } from "../../wire/ice/peer.ts";
import { type Header, identify, isRequest, type SipMessage, type SipResponse } from "../../wire/sip/message.ts";
import { openWebSocket } from "../../wire/websocket/connect.ts";
import { beforeDeadline } from "../offer/deadline.ts";
import { CALL_HEADER } from "../sip/call.ts";
import { rangOut } from "../sip/failures.ts";
import { asUser } from "../sip/invite.ts";
import { RELEASE_MS, WebCall } from "./call.ts";
import { spelledOut, withDefaultAddress } from "./descriptions.ts";
import { cutOff, noSocket, refusal, silent, unreadable } from "./failures.ts";
import { Invitation } from "./invitation.ts";
import { newPhone, optionsOf, sessionHeaders } from "./phone.ts";
import { DEFAULT_CODECS, socketRequest, type WebPhoneSettings } from "./protocol.ts";
import { Registration } from "./registration.ts";
import { SipSocket } from "./socket.ts";

const WAITED_MS = CONNECT_TIMEOUT_MS - RELEASE_MS;

export const dial: Dial<WebPhoneSettings> = (target, context) => new Dialling(target, context).run();

class Dialling {
  readonly #target: Target<WebPhoneSettings>;
  readonly #context: DialContext;
  readonly #where: string;
  readonly #peer: Peer;
  readonly #call: WebCall;
  #step: "socket" | "REGISTER" | "INVITE" | "media" = "socket";
  /** The latest response to the INVITE as it now stands, whether or not sip.js could use it. */
  #response: SipResponse | undefined;

  constructor(target: Target<WebPhoneSettings>, context: DialContext) {
    const { url, iceServers, relayOnly } = target.settings;
    const { clock, tap } = context;
    this.#target = target;
    this.#context = context;
    this.#where = hostOf(url);
    const media = { tap, iceServers, relayOnly, codecs: this.#codecs, ignoresBye: true };
    this.#peer = new Peer(clock, new URL(url).hostname, media);
    this.#call = new WebCall(clock, this.#peer);
  }

  get #codecs() {
    return [...new Set(this.#target.settings.codecs ?? DEFAULT_CODECS)];
  }

  async run(): Promise<Wire> {
    const cut = this.#call.ended.then(({ detail }) => {
      throw cutOff(
        this.#step === "media" ? "before ICE and DTLS were up" : `before the ${this.#step} was answered`,
        detail,
      );
    });
    cut.catch(() => {});
    try {
      const connect = (stopped: AbortSignal) => Promise.race([this.#connect(stopped), cut]);
      return await beforeDeadline(this.#context, connect, () => this.#tooLate(), RELEASE_MS);
    } catch (error) {
      await this.#call.hangUp();
      throw error;
    }
  }

  async #connect(stopped: AbortSignal): Promise<Wire> {
    const { register, keys } = this.#target.settings;
    const core = await this.#openPhone(stopped);
    this.#step = register ? "REGISTER" : "INVITE";
    if (register) {
      const registration = new Registration(core, uriOf(register), this.#call.timers);
      this.#call.withdrawals.push(() => registration.remove());
      this.#expectSuccess(await registration.bind(), registration.request);
    }
    this.#step = "INVITE";
    const ours = withDefaultAddress(await this.#peer.describe("offer"));
    this.#peer.ended.throwIfAborted();
    const request = this.#invite(core, ours);
    const invitation = new Invitation(core, request, (session, theirs) =>
      this.#call.establish(core, session, { ours, theirs }),
    );
    this.#call.withdrawals.push(() => invitation.withdraw());
    const { body } = this.#expectSuccess(await invitation.outcome, request);
    this.#step = "media";
    await this.#peer.accept("answer", spelledOut(body));
    return this.#call.connected(keys === "info");
  }

  #openPhone(signal: AbortSignal): Promise<Core.UserAgentCore> {
    const { uri, register, username, password, from = {} } = this.#target.settings;
    const { clock, tap } = this.#context;
    const home = uriOf(register ?? uri);
    const address = uriOf(`sip:${asUser(from.user ?? this.#target.from)}@${from.domain ?? home.host}`);
    return openWebSocket(socketRequest(this.#target.settings, signal), (webSocket, tcp) => {
      const socket = new SipSocket(webSocket, tcp, { clock, tap, trace: (...seen) => this.#trace(...seen) });
      const core = newPhone(socket, { address, name: from.name, username: username ?? home.user, password });
      this.#call.attach(socket, core);
      return core;
    });
  }

  #invite(core: Core.UserAgentCore, sdp: string): Core.OutgoingRequestMessage {
    const { settings, callId, from } = this.#target;
    const custom = Object.entries(settings.headers ?? {}).map(
      ([name, value]): Header => [name, value.replace(/\{callerId\}/gi, asUser(from))],
    );
    const isAgent = ([name]: Header) => name.toLowerCase() === "user-agent";
    const headers: Header[] = [
      ...sessionHeaders(core),
      [CALL_HEADER, callId],
      ...custom.filter((one) => !isAgent(one)),
    ];
    const { extraHeaders, body } = optionsOf({ headers, body: sdp });
    const [to, options] = [uriOf(settings.uri), { userAgentString: custom.find(isAgent)?.[1] ?? "Sidetone" }];
    return core.makeOutgoingRequestMessage("INVITE", to, core.configuration.aor, to, options, extraHeaders, body);
  }

  #trace(direction: "sent" | "received", message: SipMessage): void {
    if (identify(message).method === "INVITE") this.#response = isRequest(message) ? undefined : message;
    this.#call.trace(direction, message);
  }

  #expectSuccess(response: SipResponse | undefined, request: Core.OutgoingRequestMessage | undefined): SipResponse {
    if (!response) throw this.#tooLate();
    if (response.status < 300) return response;
    const hasPassword = this.#target.settings.password !== undefined;
    throw refusal({ where: this.#where, request, response, hasPassword, codecs: this.#codecs });
  }

  #tooLate(): RigError {
    const [where, response] = [this.#where, this.#response];
    if (this.#step === "socket") return noSocket(where, WAITED_MS);
    if (this.#step === "media") return this.#peer.connectFailure();
    if (!response) return silent(where, this.#step, WAITED_MS);
    return response.status < 200 ? rangOut(where, response, WAITED_MS) : unreadable(where, response);
  }
}

function uriOf(text: string): Core.URI {
  const uri = Core.Grammar.URIParse(text);
  if (uri) return uri;
  throw new RigError({
    code: "unreachable",
    message: "sip.js cannot read one of the channel's SIP addresses.",
    hint: "Take unusual characters out of uri, register and from. Write # as %23.",
  });
}
