import { VARIABLE } from "./variables.ts";

export const MASK = "***";

const URL_PARTS = /^([^/?#@]*\/\/)([^?#]*)(.*)$/s;

/** `address` with `mask` applied to its credentials and to each value of its query. */
export function maskAddress(address: string, mask = maskLiteral): string {
  const [, scheme, place = "", query = ""] = URL_PARTS.exec(address) ?? [];
  if (scheme === undefined) {
    // A SIP user is who is called. Only the password after it is secret.
    const [start = "", ...rest] = address.split("?");
    const masked = start.replace(/^(sips?:[^:@]*:)(.*)@/is, (_, user, password) => `${user}${mask(password)}@`);
    return rest.length > 0 ? masked + maskQuery(`?${rest.join("?")}`, mask) : masked;
  }
  // A password may hold a slash that should have been escaped, so a colon before it extends the search.
  const authority = place.split("/", 1)[0] ?? "";
  const at = /:(?!\d*$)/.test(authority) && !authority.includes("@") ? place.indexOf("@") : authority.lastIndexOf("@");
  const credentials = at < 0 ? "" : `${place.slice(0, at).split(":").map(mask).join(":")}@`;
  return scheme + credentials + place.slice(at + 1) + maskQuery(query, mask);
}

function maskQuery(query: string, mask: (secret: string) => string): string {
  return query.replace(/([?&#])([^=&#]*=)?([^&#]*)/g, (_, mark, key = "", value) => `${mark}${key}${mask(value)}`);
}

function maskLiteral(secret: string): string {
  return secret.replace(VARIABLE, "") === "" ? secret : MASK;
}

export function isLocal(address: string): boolean {
  const url = address.replace(/^sips?:(?:[^@]*@)?([^;?]*).*$/is, "http://$1");
  const host = URL.canParse(url) ? new URL(url).hostname : "";
  return /^(?:(?:.*\.)?localhost\.?|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\]|\[::ffff:7f\w\w:\w+\])$/.test(host);
}

export function isSipUri(address: string): boolean {
  return /^sips?:/i.test(address);
}

/** The rung and protocol that an address suggests by itself. */
export function suggestedBy(address: string) {
  if (isSipUri(address)) return { rung: "sip", protocol: "sip" } as const;
  const [, scheme = "", place = ""] = URL_PARTS.exec(address) ?? [];
  const path = place.replace(/^[^/]*/, "");
  if (/^wss?:/i.test(scheme)) return { rung: "audio", protocol: /twilio/i.test(path) ? "twilio" : "pcm" } as const;
  if (!/^https?:/i.test(scheme)) return undefined;
  if (/\/offer\/?$/i.test(path)) return { rung: "webrtc", protocol: "offer" } as const;
  return { rung: "text", protocol: "openai-chat" } as const;
}

export const LISTEN_CURE = "Write host:port, such as 127.0.0.1:8701, or only the port.";

export function hostAndPort(listen: string): { host: string; port: number } | undefined {
  const [, ipv6, host, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]*)):)?(\d{1,5})$/i.exec(listen.trim()) ?? [];
  return Number(port) <= 65_535 ? { host: ipv6 || host || "127.0.0.1", port: Number(port) } : undefined;
}
