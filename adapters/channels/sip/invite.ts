import type { Target } from "../../../rig/ports/channel.ts";
import { MAX_FORWARDS, newToken } from "../../wire/sip/compose.ts";
import { parseUri, quoted } from "../../wire/sip/fields.ts";
import { type Content, type Header, headersNamed, headerValues, type SipRequest } from "../../wire/sip/message.ts";
import { hostPort } from "../../wire/sip/network.ts";
import { CALL_HEADER } from "./call.ts";
import type { Link } from "./link.ts";
import type { DialSettings } from "./settings.ts";

export function asUser(text: string): string {
  return encodeURIComponent(Buffer.from(text).toString()).replaceAll("%2B", "+") || "anonymous";
}

/** Writes the INVITEs of one call, which share a Call-ID and a From tag through challenges and redirects. */
export class Invites {
  readonly callId = newToken();
  readonly #tag = newToken();
  readonly #target: Target<DialSettings>;
  #sequence = 0;

  constructor(target: Target<DialSettings>) {
    this.#target = target;
  }

  next(uri: string, link: Link, offer: Content): SipRequest {
    const { settings, callId, from } = this.#target;
    const custom = Object.entries(settings.headers ?? {}).map(
      ([name, value]): Header => [name, value.replace(/\{callerId\}/gi, asUser(from))],
    );
    const namesAgent = headersNamed({ headers: custom }, "User-Agent").length > 0;
    const headers: Header[] = [
      link.agent.newVia(link.local),
      MAX_FORWARDS,
      ...link.destination.route,
      ["From", `${this.#caller(link)};tag=${this.#tag}`],
      // RFC 3261 §19.1.1 keeps the transport out of To.
      ["To", `<${settings.uri.replace(/;transport=\w+/i, "")}>`],
      ["Call-ID", this.callId],
      ["CSeq", `${++this.#sequence} INVITE`],
      ...(namesAgent ? [] : [["User-Agent", "Sidetone"] as const]),
      [CALL_HEADER, callId],
      ...offer.headers.filter(([name]) => name !== "Supported"),
      ["Supported", ["100rel", ...headerValues(offer, "Supported")].join(", ")],
      ...custom,
    ];
    return { method: "INVITE", uri, headers, body: offer.body };
  }

  /** A server that authenticates looks for the account under the domain in From. */
  #caller({ local }: Link): string {
    const { from = {}, register, password, uri } = this.#target.settings;
    const home = parseUri(register ?? (password === undefined ? "" : uri));
    const domain = from.domain ?? (home ? hostPort(home).replace(/:\d+$/, "") : hostPort(local));
    const name = from.name === undefined ? "" : `${quoted(from.name)} `;
    return `${name}<${local.scheme ?? "sip"}:${asUser(from.user ?? this.#target.from)}@${domain}>`;
  }
}
