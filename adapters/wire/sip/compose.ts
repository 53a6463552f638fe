import { randomBytes } from "node:crypto";
import { parameterOf, sentByOf, splitOutside } from "./fields.ts";
import {
  type Content,
  type Header,
  header,
  headersNamed,
  identify,
  type SipRequest,
  type SipResponse,
} from "./message.ts";
import { type Endpoint, hostPort } from "./network.ts";

const REASONS: Record<number, string> = {
  100: "Trying",
  180: "Ringing",
  183: "Session Progress",
  200: "OK",
  202: "Accepted",
  400: "Bad Request",
  403: "Forbidden",
  404: "Not Found",
  405: "Method Not Allowed",
  408: "Request Timeout",
  415: "Unsupported Media Type",
  416: "Unsupported URI Scheme",
  420: "Bad Extension",
  422: "Session Interval Too Small",
  480: "Temporarily Unavailable",
  481: "Call/Transaction Does Not Exist",
  482: "Loop Detected",
  486: "Busy Here",
  487: "Request Terminated",
  488: "Not Acceptable Here",
  489: "Bad Event",
  491: "Request Pending",
  500: "Server Internal Error",
  501: "Not Implemented",
  503: "Service Unavailable",
  600: "Busy Everywhere",
  603: "Decline",
};

export type Status = number;

export function reasonOf(status: Status): string {
  return REASONS[status] ?? (status < 200 ? "In Progress" : status < 300 ? "OK" : "Refused");
}

export const MAX_FORWARDS: Header = ["Max-Forwards", "70"];

/** For tags, branches and Call-IDs, which must be unique and hard to guess, so never seeded (RFC 3261 §19.3). */
export function newToken(): string {
  return randomBytes(10).toString("hex");
}

/** Starts a new transaction. `rport` asks for responses at the port that the request came from (RFC 3581). */
export function newVia(protocol: string, local: Endpoint): Header {
  return ["Via", `SIP/2.0/${protocol} ${hostPort(local)};branch=z9hG4bK${newToken()};rport`];
}

/** RFC 3261 §8.2.6. `tag` goes on To, if the request has none there. */
export function responseTo(request: SipRequest, status: Status, tag: string, content?: Partial<Content>): SipResponse {
  const to = header(request, "To") ?? "";
  const startsDialog = request.method === "INVITE" && status > 100 && status < 300;
  return {
    status,
    reason: reasonOf(status),
    headers: [
      ...headersNamed(request, "Via", "From", "Call-ID", "CSeq", ...(startsDialog ? ["Record-Route"] : [])),
      ["To", parameterOf(to, "tag") === undefined ? `${to};tag=${tag}` : to],
      ...(content?.headers ?? []),
    ],
    body: content?.body ?? "",
  };
}

/** A CANCEL (RFC 3261 §9.1), or the ACK of a `failure` (§17.1.1.3). Both take their INVITE's branch. */
export function sequelTo(invite: SipRequest, failure?: SipResponse): SipRequest {
  const method = failure ? "ACK" : "CANCEL";
  return {
    method,
    uri: invite.uri,
    headers: [
      ...headersNamed(invite, "Via", "Max-Forwards", "Route", "From", "Call-ID"),
      ...headersNamed(failure ?? invite, "To"),
      ["CSeq", `${identify(invite).sequence} ${method}`],
    ],
    body: "",
  };
}

/** RFC 3261 §18.2 and RFC 3581: the top Via learns where the request really came from. */
export function noteSource(request: SipRequest, source: Endpoint): [SipRequest, Endpoint] {
  const at = request.headers.findIndex(([name]) => name.toLowerCase() === "via");
  const [top = "", ...others] = splitOutside(request.headers[at]?.[1] ?? "", ",");
  const symmetric = parameterOf(top, "rport") !== undefined;
  const kept = splitOutside(top, ";").filter((part) => !/^(rport|received)\s*(=|$)/i.test(part));
  const noted = [...kept, `received=${source.host}`, ...(symmetric ? [`rport=${source.port}`] : [])].join(";");
  const via: Header = ["Via", [noted, ...others].join(", ")];
  const port = symmetric ? source.port : (sentByOf(top)?.port ?? source.port);
  return [
    { ...request, headers: request.headers.with(at, via) },
    { host: source.host, port },
  ];
}
