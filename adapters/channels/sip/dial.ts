import { RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import type { Dial, DialContext, Target } from "../../../rig/ports/channel.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import { interrupted } from "../../wire/http/failures.ts";
import { Authentication, type Challenge } from "../../wire/sip/digest.ts";
import { parseUri } from "../../wire/sip/fields.ts";
import type { Endpoint, SipNetwork } from "../../wire/sip/network.ts";
import { withinPorts } from "../../wire/sip/port-range.ts";
import { systemNetwork } from "../../wire/sip/system-network.ts";
import { attempt, type Dialling } from "./attempt.ts";
import { Deadline } from "./deadline.ts";
import { destinationOf, isConfigured, redirectOf } from "./destination.ts";
import { notRedirected, type Refusal } from "./failures.ts";
import { Invites } from "./invite.ts";
import { accountOf, type Link, tryServers } from "./link.ts";
import type { SipSettings } from "./protocol.ts";
import { shareRegisteredLink } from "./registered-link.ts";

const MAX_REDIRECTS = 5;

export const dialSip: Dial<SipSettings> = (target, context) => dialOver(systemNetwork, target, context);

export async function dialOver(network: SipNetwork, target: Target<SipSettings>, context: DialContext): Promise<Wire> {
  const { clock, signal } = context;
  if (signal.aborted) throw interrupted();
  const { settings } = target;
  const deadline = new Deadline(clock, CONNECT_TIMEOUT_MS, signal);
  const invites = new Invites(target);
  const dialling = { ...context, network: withinPorts(network, settings.ports), target, deadline, invites };
  const realms = new Set<string>();
  const tried: string[] = [];
  for (let uri = settings.uri; ; ) {
    tried.push(uri);
    const outcome = await call(uri, dialling, network, realms);
    if (!("response" in outcome)) return outcome;
    const redirect = redirectOf(outcome.response, tried, settings);
    if (!("uri" in redirect)) throw notRedirected(outcome, redirect);
    if (tried.length > MAX_REDIRECTS) throw notRedirected(outcome, { obstacle: "loop" });
    uri = redirect.uri;
  }
}

/** `realms` gathers those of the proxies that challenged on the way to a configured host. */
async function call(uri: string, dialling: Dialling, owner: SipNetwork, realms: Set<string>): Promise<Wire | Refusal> {
  const { settings } = dialling.target;
  const destination = destinationOf(uri, settings);
  if (!destination) throw new RigError({ code: "bad-input", message: "The channel's uri is not a SIP URI." });

  // A proxy passes on the challenges of whoever is behind it, and after a redirect that may be a stranger.
  const isKnown = isConfigured(parseUri(uri)?.host ?? "", settings);
  const trusts = ({ answerIn, realm }: Challenge) => {
    const byProxy = answerIn === "Proxy-Authorization";
    if (isKnown && byProxy) realms.add(realm);
    return isKnown || (byProxy && realms.has(realm));
  };
  const use = (link: Link, patienceMs?: number) => {
    const reaches = ({ host }: Endpoint) =>
      destination.transport !== "UDP" || host === link.peer.host || isConfigured(host, settings);
    const authenticate = (to: Endpoint) => new Authentication(accountOf(settings), (one) => reaches(to) && trusts(one));
    return attempt({ ...dialling, uri, link, patienceMs, authenticate });
  };
  const options = { ...dialling, settings };
  if (settings.register === undefined) return tryServers(destination, options, use);
  return use(await shareRegisteredLink(owner, destination, { ...options, address: settings.register }));
}
