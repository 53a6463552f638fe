import { parseUri, type SipUri, uriOf } from "../../wire/sip/fields.ts";
import { endpointOf, transportOf } from "../../wire/sip/locate.ts";
import { type Header, headerValues, type SipResponse } from "../../wire/sip/message.ts";
import { hostPort, type TransportName } from "../../wire/sip/network.ts";
import type { DialSettings, LinkSettings } from "./settings.ts";

/** The first hop of a request. */
export interface Destination {
  hop: SipUri;
  transport: TransportName;
  /** Whether the request is for a sips: address. */
  secure: boolean;
  /** How messages name the hop: its host and port as the user wrote them. */
  where: string;
  /** The key of the agent file that names it. */
  key: "uri" | "proxy" | "register";
  /** The Route that leads through a proxy. */
  route: Header[];
}

/** A registered end sends everything by its registrar, which knows it by that path. */
export function destinationOf(uri: string, { proxy, register }: LinkSettings): Destination | undefined {
  const [hop, ...beyond] = [proxy, register, uri].flatMap((one) => (one === undefined ? [] : [parseUri(one)]));
  if (!hop) return undefined;
  const all = [hop, ...beyond.filter((one) => one !== undefined)];
  const transport = all.some(({ scheme }) => scheme === "sips") ? "TLS" : (all.map(transportOf).find(Boolean) ?? "UDP");
  return {
    hop,
    transport,
    secure: all.at(-1)?.scheme === "sips",
    where: hostPort(endpointOf(hop, transport)),
    key: proxy !== undefined ? "proxy" : register !== undefined ? "register" : "uri",
    route: proxy === undefined ? [] : [["Route", `<${proxy}${hop.parameters.has("lr") ? "" : ";lr"}>`]],
  };
}

/** Whether the agent file names the host. */
export function isConfigured(host: string, settings: Partial<DialSettings>): boolean {
  const { uri, proxy, register, redirectHosts = [] } = settings;
  const plain = (name: string) => name.toLowerCase().replace(/^\[|\]$|\.$/g, "");
  const named = [uri, proxy, register].flatMap((one) => parseUri(one ?? "")?.host ?? []);
  return [...named, ...redirectHosts].some((one) => plain(one) === plain(host));
}

export type Redirect =
  { uri: string } | { obstacle: "no-target" | "loop" | "insecure" } | { obstacle: "host"; host: string };

/** The best Contact of a 3xx that may be called (RFC 3261 §8.1.3.4), or else what is wrong with the best of all. */
export function redirectOf(response: SipResponse, tried: string[], settings: DialSettings): Redirect {
  const needsTls = destinationOf(settings.uri, settings)?.transport === "TLS";
  const preference = (contact: string) => Number(/;\s*q\s*=\s*([\d.]+)/i.exec(contact)?.[1] ?? 1);
  const judge = (contact: string): Redirect[] => {
    const uri = uriOf(contact).replace(/\?.*/, "");
    const [target, destination] = [parseUri(uri), destinationOf(uri, settings)];
    if (!target || !destination) return [];
    if (tried.includes(uri)) return [{ obstacle: "loop" }];
    if (needsTls && destination.transport !== "TLS") return [{ obstacle: "insecure" }];
    return [isConfigured(destination.hop.host, settings) ? { uri } : { obstacle: "host", host: target.host }];
  };
  // The Contact of a 305 or 380 is no new address for the agent.
  const contacts = response.status <= 302 ? headerValues(response, "Contact") : [];
  const redirects = contacts.toSorted((a, b) => preference(b) - preference(a)).flatMap(judge);
  return redirects.find((one) => "uri" in one) ?? redirects[0] ?? { obstacle: "no-target" };
}
