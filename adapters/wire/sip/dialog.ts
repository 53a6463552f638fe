import { MAX_FORWARDS } from "./compose.ts";
import { parameterOf, parseUri, uriOf } from "./fields.ts";
import {
  type Header,
  header,
  headerValues,
  identify,
  type SipMessage,
  type SipRequest,
  type SipResponse,
} from "./message.ts";
import type { Endpoint } from "./network.ts";

interface DialogState {
  callId: string;
  /** The From of this end's requests, with its tag. */
  local: string;
  remote: string;
  target: string;
  routes: string[];
  localSequence: number;
  remoteSequence: number;
}

/** What the two ends of a call remember of each other (RFC 3261 §12). It sends nothing. */
export class Dialog {
  readonly #state: DialogState;
  /** The other end of the INVITE's first hop, for when the dialog names no address that can be used. */
  readonly #peer: Endpoint;
  #hasContact = false;

  /** `early` is the same dialog as it was before the answer, whose PRACKs have used up numbers. */
  static asCaller(invite: SipRequest, answer: SipResponse, peer: Endpoint, early?: Dialog): Dialog {
    const { callId, sequence } = identify(invite);
    return new Dialog(answer, peer, {
      callId,
      local: header(invite, "From") ?? "",
      remote: header(answer, "To") ?? "",
      target: invite.uri,
      routes: headerValues(answer, "Record-Route").reverse(),
      localSequence: early ? early.#state.localSequence : sequence,
      remoteSequence: -1,
    });
  }

  static asCallee(invite: SipRequest, tag: string, peer: Endpoint): Dialog {
    const { callId, sequence } = identify(invite);
    const remote = header(invite, "From") ?? "";
    return new Dialog(invite, peer, {
      callId,
      local: `${header(invite, "To")};tag=${tag}`,
      remote,
      target: uriOf(remote),
      routes: headerValues(invite, "Record-Route"),
      localSequence: 0,
      remoteSequence: sequence,
    });
  }

  private constructor(received: SipMessage, peer: Endpoint, state: DialogState) {
    this.#state = state;
    this.#peer = peer;
    this.followContact(received);
  }

  /** Where this end's requests go. */
  get nextHop(): Endpoint {
    const [route] = this.#state.routes;
    if (route === undefined && !this.#hasContact) return this.#peer;
    const { host, port } = parseUri(route === undefined ? this.#state.target : uriOf(route)) ?? this.#peer;
    return { host, port };
  }

  holds(request: SipRequest): boolean {
    const { callId, fromTag, toTag } = identify(request);
    const { local, remote } = this.#state;
    return (
      callId === this.#state.callId && toTag === parameterOf(local, "tag") && fromTag === parameterOf(remote, "tag")
    );
  }

  /** Takes the request's number, unless a later request has overtaken it (§12.2.2). */
  advance(request: SipRequest): boolean {
    const { sequence } = identify(request);
    if (sequence < this.#state.remoteSequence) return false;
    this.#state.remoteSequence = sequence;
    return true;
  }

  followContact(message: SipMessage): void {
    const uri = uriOf(headerValues(message, "Contact")[0] ?? "");
    if (!parseUri(uri)) return;
    this.#state.target = uri;
    this.#hasContact = true;
  }

  /** An ACK passes the number of its INVITE. Any other request takes the next one. */
  request(method: string, via: Header, sequence = ++this.#state.localSequence): SipRequest {
    const { callId, local, remote } = this.#state;
    const { uri, routes } = this.#route();
    return {
      method,
      uri,
      headers: [
        via,
        MAX_FORWARDS,
        ...routes.map((route): Header => ["Route", route]),
        ["From", local],
        ["To", remote],
        ["Call-ID", callId],
        ["CSeq", `${sequence} ${method}`],
      ],
      body: "",
    };
  }

  /** §12.2.1.1: a first proxy without `lr` is a strict router, which wants its own URI in the start line. */
  #route(): { uri: string; routes: string[] } {
    const { target, routes } = this.#state;
    const first = uriOf(routes[0] ?? "");
    const strict = parseUri(first)?.parameters.has("lr") === false;
    return strict ? { uri: first, routes: [...routes.slice(1), `<${target}>`] } : { uri: target, routes };
  }
}
