import { isIPv6 } from "node:net";
import type { Endpoint } from "./network.ts";

/** Names are in lower case. A flag's value is "". */
export type Parameters = Map<string, string>;

export interface SipUri extends Endpoint {
  scheme: "sip" | "sips";
  /** Still percent-encoded, with any password. */
  user?: string;
  /** Without one, DNS may name the port. */
  hasPort: boolean;
  parameters: Parameters;
}

const DEFAULT_PORT = 5060;
const HOST_PORT = /^(?:\[([\da-f:.]+)\]|([\w.-]+))(?::(\d{1,5}))?$/i;
const URI = /^(sips?):(?:([^@]+)@)?([^;?@]+)(;[^?]*)?(?:\?.*)?$/i;

/** Splits at `separator`, except inside quotes or angle brackets. */
export function splitOutside(text: string, separator: "," | ";"): string[] {
  const parts: string[] = [];
  let start = 0;
  let closer: string | undefined;
  for (let at = 0; at < text.length; at++) {
    const char = text[at];
    if (closer === '"' && char === "\\") at++;
    else if (closer) closer = char === closer ? undefined : closer;
    else if (char === '"' || char === "<") closer = char === "<" ? ">" : char;
    else if (char === separator) {
      parts.push(text.slice(start, at).trim());
      start = at + 1;
    }
  }
  return [...parts, text.slice(start).trim()];
}

/** A header value, or the tail of a URI, as what comes before its first `;` and the parameters after. */
export function splitParameters(text: string): [string, Parameters] {
  const [head = "", ...parts] = splitOutside(text, ";");
  const entries = parts.map((part) => {
    const [name = "", ...value] = part.split("=");
    return [name.trim().toLowerCase(), value.join("=").trim()] as const;
  });
  return [head, new Map(entries)];
}

function parseHostPort(text: string): Endpoint | undefined {
  const [, ipv6, name, digits] = HOST_PORT.exec(text) ?? [];
  const host = ipv6 !== undefined && isIPv6(ipv6) ? ipv6 : name;
  const port = Number(digits ?? DEFAULT_PORT);
  return host !== undefined && port > 0 && port <= 0xffff ? { host, port } : undefined;
}

/** RFC 3261 §19.1. */
export function parseUri(text: string): SipUri | undefined {
  const [, scheme, user, address = "", tail = ""] = (/[^!-~]|[<>"]/.test(text) ? null : URI.exec(text)) ?? [];
  const endpoint = parseHostPort(address);
  if (!endpoint) return undefined;
  const [, parameters] = splitParameters(tail);
  const hasPort = /:\d+$/.test(address);
  return { ...endpoint, scheme: scheme?.toLowerCase() === "sips" ? "sips" : "sip", user, hasPort, parameters };
}

/** The URI in a From, To, Contact or Route value. */
export function uriOf(value: string): string {
  const [head] = splitParameters(value);
  return head.endsWith(">") ? head.slice(head.lastIndexOf("<") + 1, -1) : head;
}

export function parameterOf(value: string, name: string): string | undefined {
  return splitParameters(value)[1].get(name);
}

export function quoted(text: string): string {
  return `"${text.replace(/["\\]/g, "\\$&")}"`;
}

export function unquoted(text: string): string {
  return /^".*"$/s.test(text) ? text.slice(1, -1).replace(/\\(.)/gs, "$1") : text;
}

/** Where a Via value says that its message was sent from. */
export function sentByOf(via: string): Endpoint | undefined {
  const [head] = splitParameters(via);
  const [, ...address] = head
    .slice(head.lastIndexOf("/") + 1)
    .trim()
    .split(/\s+/);
  return parseHostPort(address.join(""));
}
