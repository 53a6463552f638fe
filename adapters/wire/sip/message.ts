import { parameterOf, splitOutside } from "./fields.ts";

export type Header = readonly [name: string, value: string];

export interface Content {
  /** In order, and without Content-Length. */
  headers: Header[];
  body: string;
}

export interface SipRequest extends Content {
  method: string;
  uri: string;
}

export interface SipResponse extends Content {
  status: number;
  reason: string;
}

export type SipMessage = SipRequest | SipResponse;

/** What ties a message to its transaction and its dialog. */
export interface Identity {
  callId: string;
  sequence: number;
  /** From CSeq, so that a response has one too. */
  method: string;
  branch: string;
  fromTag: string | undefined;
  toTag: string | undefined;
}

export const MAX_SIP_BYTES = 16 * 1024;

const REQUEST_LINE = /^([\w.!%*+`'~-]+) ([!-~]+) SIP\/2\.0$/i;
const STATUS_LINE = /^SIP\/2\.0 ([1-6]\d\d)(?: (.*))?$/i;
const CSEQ = /^(\d{1,10})\s+([\w.!%*+`'~-]+)$/;
const REQUIRED = ["Via", "From", "To", "Call-ID", "CSeq"];
/** RFC 3261 §7.3.3. */
const COMPACT = new Map([
  ["b", "Referred-By"],
  ["c", "Content-Type"],
  ["f", "From"],
  ["i", "Call-ID"],
  ["k", "Supported"],
  ["l", "Content-Length"],
  ["m", "Contact"],
  ["o", "Event"],
  ["r", "Refer-To"],
  ["t", "To"],
  ["v", "Via"],
  ["x", "Session-Expires"],
]);

export function isRequest(message: SipMessage): message is SipRequest {
  return "method" in message;
}

export function headersNamed({ headers }: Pick<Content, "headers">, ...names: string[]): Header[] {
  const wanted = names.map((name) => name.toLowerCase());
  return headers.filter(([name]) => wanted.includes(name.toLowerCase()));
}

export function header(message: Pick<Content, "headers">, name: string): string | undefined {
  return headersNamed(message, name)[0]?.[1];
}

/** Every value of a header that can be repeated or hold a list. */
export function headerValues(message: Content, name: string): string[] {
  return headersNamed(message, name).flatMap(([, value]) => splitOutside(value, ",").filter(Boolean));
}

export function identify(message: Content): Identity {
  const [, sequence, method = ""] = CSEQ.exec(header(message, "CSeq") ?? "") ?? [];
  return {
    callId: header(message, "Call-ID") ?? "",
    sequence: Number(sequence),
    method,
    branch: parameterOf(headerValues(message, "Via")[0] ?? "", "branch") ?? "",
    fromTag: parameterOf(header(message, "From") ?? "", "tag"),
    toTag: parameterOf(header(message, "To") ?? "", "tag"),
  };
}

/** One whole message. Gives undefined for what is too large, cut short, or lacks what an answer to it would need. */
export function parseMessage(bytes: Uint8Array): SipMessage | undefined {
  if (bytes.length > MAX_SIP_BYTES) return undefined;
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const headEnd = buffer.indexOf("\r\n\r\n");
  if (headEnd < 0) return undefined;
  const unfolded = buffer.toString("utf8", 0, headEnd).replace(/\r\n[ \t]+/g, " ");
  const [startLine = "", ...lines] = unfolded.trimStart().split("\r\n");
  if (!lines.every((line) => line.indexOf(":") > 0)) return undefined;

  const all = lines.map(parseHeader);
  const rest = buffer.subarray(headEnd + 4);
  const length = Number(header({ headers: all }, "Content-Length") ?? rest.length);
  if (!Number.isInteger(length) || length < 0 || length > rest.length) return undefined;
  const headers = all.filter(([name]) => name.toLowerCase() !== "content-length");
  const message = withStartLine(startLine, { headers, body: rest.toString("utf8", 0, length) });
  return message && isAnswerable(message) ? message : undefined;
}

function parseHeader(line: string): Header {
  const colon = line.indexOf(":");
  const name = line.slice(0, colon).trim();
  return [COMPACT.get(name.toLowerCase()) ?? name, line.slice(colon + 1).trim()];
}

function withStartLine(line: string, content: Content): SipMessage | undefined {
  const [, status, reason = ""] = STATUS_LINE.exec(line) ?? [];
  if (status) return { ...content, status: Number(status), reason };
  const [, method, uri] = REQUEST_LINE.exec(line) ?? [];
  return method && uri ? { ...content, method, uri } : undefined;
}

function isAnswerable(message: SipMessage): boolean {
  const { method } = identify(message);
  if (isRequest(message) ? method !== message.method : method === "") return false;
  return REQUIRED.every((name) => header(message, name));
}

export function writeMessage(message: SipMessage): Buffer {
  const lines = [
    isRequest(message) ? `${message.method} ${message.uri} SIP/2.0` : `SIP/2.0 ${message.status} ${message.reason}`,
    ...message.headers.map(([name, value]) => `${name}: ${value}`),
    `Content-Length: ${Buffer.byteLength(message.body)}`,
  ];
  // A line break in a value would start a header of its own.
  return Buffer.from(`${lines.map((line) => line.replace(/[\r\n]/g, " ")).join("\r\n")}\r\n\r\n${message.body}`);
}

/** "486 Busy Here", safe to print. */
export function statusText({ status, reason }: SipResponse): string {
  return `${status} ${reason.replace(/\p{C}/gu, "").slice(0, 80)}`.trim();
}

/** The start line, less a request's URI, which can hold a secret. */
export function summarise(message: SipMessage): string {
  return isRequest(message)
    ? message.method.slice(0, 20)
    : `${statusText(message)} (${identify(message).method.slice(0, 20)})`;
}
