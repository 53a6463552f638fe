import { isIP } from "node:net";
import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { Dial, DialContext, Target } from "../../../rig/ports/channel.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { interrupted } from "../../wire/http/failures.ts";
import { CODEC_NAMES } from "../../wire/sdp/codecs.ts";
import { MAX_FORWARDS, newToken } from "../../wire/sip/compose.ts";
import { parseUri } from "../../wire/sip/fields.ts";
import type { Content, Header, SipRequest } from "../../wire/sip/message.ts";
import { type DatagramSocket, type Endpoint, hostPort, type Network } from "../../wire/sip/network.ts";
import { T1_MS, Timers } from "../../wire/sip/timers.ts";
import { udpTransport } from "../../wire/sip/transport.ts";
import { udpNetwork } from "../../wire/sip/udp-network.ts";
import { UserAgent } from "../../wire/sip/user-agent.ts";
import { CALL_HEADER, SipCall } from "./call.ts";
import { cannotBind, noAnswer, noRoute, portClosed, refused, unknownHost, unusableAnswer } from "./failures.ts";
import { Invitation } from "./invitation.ts";
import { MediaSession } from "./media-session.ts";
import type { SipSettings } from "./protocol.ts";

/** How long a call that is given up waits for its CANCEL to take effect: time for two tries. */
const CANCEL_MS = 2 * T1_MS;
/** How long an interrupted call waits for the first response to an INVITE that may be on its way. */
const IN_FLIGHT_MS = 200;

interface Route {
  /** The agent's host and port as the user wrote them. */
  where: string;
  peer: Endpoint;
  localHost: string;
}

export const dialSip: Dial<SipSettings> = (target, context) => dialOver(udpNetwork, target, context);

export async function dialOver(network: Network, target: Target<SipSettings>, context: DialContext): Promise<Wire> {
  const { clock, signal } = context;
  if (signal.aborted) throw interrupted();
  const uri = parseUri(target.settings.uri);
  if (!uri) throw new RigError({ code: "bad-input", message: "The channel's uri is not a SIP URI." });

  const attempt = new Attempt(clock, hostPort(uri));
  const interrupt = () => attempt.giveUp(interrupted());
  signal.addEventListener("abort", interrupt);
  try {
    const route = await attempt.unlessGivenUp(findRoute(network, uri, target.settings.localAddress));
    return await attempt.place(target, route, await bindPair(network, route, target.settings, context));
  } catch (error) {
    await attempt.abandon(signal.aborted);
    throw error;
  } finally {
    signal.removeEventListener("abort", interrupt);
    attempt.timers.stop();
  }
}

function failAs(failure: (subject: string, error: unknown) => RigError, subject: string): (error: unknown) => never {
  return (error) => {
    throw failure(subject, error);
  };
}

async function findRoute(network: Network, uri: Endpoint, localAddress: string | undefined): Promise<Route> {
  const where = hostPort(uri);
  const family = localAddress === undefined ? undefined : isIP(localAddress) === 6 ? 6 : 4;
  const peer = { host: await network.resolve(uri.host, family).catch(failAs(unknownHost, uri.host)), port: uri.port };
  return { where, peer, localHost: localAddress ?? (await network.addressFacing(peer).catch(failAs(noRoute, where))) };
}

async function bindPair(
  network: Network,
  { localHost: host, peer }: Route,
  settings: SipSettings,
  { clock, tap }: DialContext,
): Promise<[DatagramSocket, MediaSession]> {
  const sip = await network.bind(host).catch(failAs(cannotBind, host));
  try {
    return [sip, await MediaSession.open({ network, host, signallingHost: peer.host, clock, tap, settings })];
  } catch (error) {
    await sip.close();
    throw cannotBind(host, error);
  }
}

function inviteTo(
  target: Target<SipSettings>,
  callId: string,
  via: Header,
  local: Endpoint,
  offer: Content,
): SipRequest {
  const { uri } = target.settings;
  const user = encodeURIComponent(target.from).replaceAll("%2B", "+") || "anonymous";
  const headers: Header[] = [
    via,
    MAX_FORWARDS,
    ["From", `<sip:${user}@${hostPort(local)}>;tag=${newToken()}`],
    ["To", `<${uri}>`],
    ["Call-ID", callId],
    ["CSeq", "1 INVITE"],
    ["User-Agent", "Sidetone"],
    [CALL_HEADER, target.callId],
  ];
  return { method: "INVITE", uri, headers: [...headers, ...offer.headers], body: offer.body };
}

/** One try at placing a call, from the first look-up to the answer. */
class Attempt {
  readonly timers: Timers;
  giveUp: (reason: RigError) => void = () => {};
  readonly #clock: Clock;
  readonly #givenUp = new Promise<RigError>((resolve) => (this.giveUp = resolve));
  #call: SipCall | undefined;
  #invitation: Invitation | undefined;

  constructor(clock: Clock, where: string) {
    this.#clock = clock;
    this.timers = new Timers(clock);
    this.timers.after(CONNECT_TIMEOUT_MS, () => this.giveUp(noAnswer(where, this.#invitation?.progress)));
  }

  async unlessGivenUp<T>(work: Promise<T>): Promise<T> {
    const first = await Promise.race([this.#givenUp, work]);
    if (first instanceof RigError) throw first;
    return first;
  }

  async place(target: Target<SipSettings>, route: Route, [socket, media]: [DatagramSocket, MediaSession]) {
    const { where, peer } = route;
    const { local } = socket;
    const clock = this.#clock;
    const codecs = [...new Set(target.settings.codecs ?? CODEC_NAMES)];
    const agent = new UserAgent(udpTransport(socket), clock, (invite) => invite.respond(486));
    const call = new SipCall({ agent, clock, local, media, settings: target.settings, release: () => agent.close() });
    const callId = newToken();
    agent.calls.set(callId, call);
    this.#call = call;

    // Watching shuts out every other address, so it ends with the first response, or before the INVITE is resent.
    const stopWatching = socket.watch(peer, () => this.giveUp(portClosed(where)));
    this.timers.after(T1_MS - 1, stopWatching);
    let earlyAnswer = "";
    let hasAudio = false;
    this.#invitation = new Invitation({
      agent,
      invite: inviteTo(target, callId, agent.newVia(local), local, call.invitation()),
      local,
      peer,
      onProgress({ body }) {
        stopWatching();
        earlyAnswer = body || earlyAnswer;
        if (body) media.early(body);
      },
      onAnswer(dialog, response) {
        stopWatching();
        call.establish(dialog, response);
        hasAudio = call.takeAnswer(response.body || earlyAnswer);
      },
    });

    const response = await this.unlessGivenUp(this.#invitation.outcome);
    if (response.status >= 300) throw refused(where, response, codecs);
    if (!hasAudio) throw unusableAnswer(where, codecs);
    return call.wire();
  }

  /** Leaves no call ringing or up at the far end, if it can be helped, and frees everything. */
  async abandon(inFlight: boolean): Promise<void> {
    const invitation = this.#invitation;
    invitation?.withdraw();
    if (invitation && (invitation.progress || inFlight)) {
      const waitMs = invitation.progress ? CANCEL_MS : IN_FLIGHT_MS;
      await Promise.race([invitation.outcome, new Promise<void>((resolve) => this.timers.after(waitMs, resolve))]);
    }
    await this.#call?.hangUp();
  }
}
