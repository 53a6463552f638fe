import type { HangUpCause } from "../../../rig/model/telephony.ts";
import { splitParameters } from "./fields.ts";
import { type Content, type Header, headerValues } from "./message.ts";

const MAX_TEXT_CHARS = 120;

function printable(text: string): string {
  return [...text.replace(/\p{C}/gu, "")].slice(0, MAX_TEXT_CHARS).join("");
}

/** What a message's Reason headers say (RFC 3326). Undefined if they say nothing that can be read. */
export function causeOf(message: Content): HangUpCause | undefined {
  const cause: HangUpCause = {};
  for (const value of headerValues(message, "Reason")) {
    const [protocol, parameters] = splitParameters(value);
    const digits = parameters.get("cause") ?? "";
    const code = /^\d{1,3}$/.test(digits) ? Number(digits) : Number.NaN;
    if (/^q\.?850$/i.test(protocol) && code <= 127) cause.q850 ??= code;
    if (/^sip$/i.test(protocol) && code >= 100 && code < 700) cause.sip ??= code;
    const text = printable(parameters.get("text")?.replace(/^"|"$|\\(.)/g, "$1") ?? "");
    if (text) cause.text ??= text;
  }
  return Object.keys(cause).length > 0 ? cause : undefined;
}

export function reasonHeaders({ q850, sip, text }: HangUpCause = {}): Header[] {
  const words = text ? `;text="${printable(text).replace(/["\\]/g, "\\$&")}"` : "";
  const codes = [
    ...(sip === undefined ? [] : [`SIP;cause=${sip}`]),
    ...(q850 === undefined ? [] : [`Q.850;cause=${q850}`]),
  ];
  // Words need a protocol to travel with, though not a number.
  return (codes.length === 0 && words ? ["SIP"] : codes).map((code) => ["Reason", code + words]);
}
