import { isIP } from "node:net";
import type { SipUri } from "./fields.ts";
import type { Endpoint, Service, SipNetwork, TransportName } from "./network.ts";

const TLS_PORT = 5061;
const SERVICES = { UDP: "_sip._udp", TCP: "_sip._tcp", TLS: "_sips._tcp" };
/** More could not be tried in the time that a call has to connect. */
const MAX_SERVERS = 8;

/** The transport that a URI names, if it names one that is known. `sips:` is always TLS (RFC 3261 §26.2.2). */
export function transportOf({ scheme, parameters }: SipUri): TransportName | undefined {
  const named = parameters.get("transport")?.toUpperCase();
  if (scheme === "sips") return "TLS";
  return named === "UDP" || named === "TCP" || named === "TLS" ? named : undefined;
}

/** Where the URI's server is if it has no SRV records. */
export function endpointOf({ host, port, hasPort }: SipUri, transport: TransportName): Endpoint {
  return { host, port: !hasPort && transport === "TLS" ? TLS_PORT : port };
}

/** The servers to try, in order (RFC 3263 §4.2). It gives none where DNS says that the domain has no such service. */
export async function locate(network: SipNetwork, uri: SipUri, transport: TransportName): Promise<Endpoint[]> {
  const isExact = uri.hasPort || isIP(uri.host) !== 0 || /^localhost\.?$/i.test(uri.host);
  const services = isExact || !network.services ? [] : await network.services(`${SERVICES[transport]}.${uri.host}`);
  if (services.length === 0) return [endpointOf(uri, transport)];
  const offered = services.filter(({ host, port }) => host !== "" && host !== "." && port > 0);
  return inOrder(offered, Math.random).slice(0, MAX_SERVERS);
}

/** By priority, and within one by a draw in proportion to weight (RFC 2782). */
export function inOrder(services: Service[], random: () => number): Endpoint[] {
  // The least of these exponential draws falls to each server with a chance that is its share of the weight.
  return services
    .map((service) => ({ ...service, draw: -Math.log(1 - random()) / Math.max(service.weight, 0.001) }))
    .sort((a, b) => a.priority - b.priority || a.draw - b.draw)
    .map(({ host, port }) => ({ host, port }));
}
