// What a SIP response, or the want of one, means for the user.
import { RigError } from "../../../rig/model/errors.ts";
import { duration, list } from "../../../rig/model/wording.ts";
import type { Authentication, Unanswered } from "../../wire/sip/digest.ts";
import { type SipResponse, statusText } from "../../wire/sip/message.ts";
import type { Redirect } from "./destination.ts";
import { ServerDown } from "./link-failures.ts";

const CHECK_URI = "Check the user, host and port in the channel's uri.";
const CHECK_LOG = "Look in the agent's log for the reason.";
const CHECK_ACCOUNT = "Check the channel's username and password.";

/** Statuses that blame the address or the credentials, not the agent. */
const SETUP_HINTS: Record<number, string> = {
  403: "Have the agent admit this machine's IP address and the caller ID.",
  404: CHECK_URI,
  405: CHECK_URI,
  410: CHECK_URI,
  414: CHECK_URI,
  416: CHECK_URI,
  422: "Raise the channel's sessionTimer.",
  484: CHECK_URI,
  485: CHECK_URI,
  604: CHECK_URI,
};

const REFUSALS: Record<number, string> = {
  408: "did not answer in time",
  480: "was unavailable",
  486: "was busy",
  488: "accepts none of the offered audio",
  600: "was busy",
  603: "declined the call",
  606: "accepts none of the offered audio",
};

const UNANSWERED: Record<Unanswered, [why: string, hint: string]> = {
  "no-account": ["the channel has no password", "Give the channel a username and a password for authentication."],
  refused: ["it refused the credentials", CHECK_ACCOUNT],
  unsupported: ["it offered no digest that is supported", "Have it offer digest authentication with MD5 or SHA-256."],
  untrusted: [
    "the challenge came from a host that the channel does not name",
    "If that host may be sent the credentials, add it to redirectHosts.",
  ],
};

const OBSTACLES = {
  "no-target": ["It named no SIP address to call.", "Give the final address as uri."],
  loop: ["The redirects go round in a loop, or go on for too long.", "Give the final address as uri."],
  insecure: ["The new address would not use TLS.", "Have it redirect to a sips: address, or give that address as uri."],
} as const;

export interface Refusal {
  where: string;
  response: SipResponse;
  authentication: Pick<Authentication, "unanswered" | "signed">;
}

/** What was offered. */
export interface Audio {
  codecs: readonly string[];
  srtp?: boolean;
}

function unreachable(message: string, hint: string): RigError {
  return new RigError({ code: "unreachable", message, hint });
}

function enable({ codecs, srtp }: Audio): string {
  const over = srtp ? "SRTP with SDES keys" : "unencrypted RTP";
  return `Enable ${list(codecs, "or")} over ${over} at the agent, or change the channel's codecs or srtp.`;
}

function notAuthenticated(method: string, { where, response, authentication }: Refusal): RigError | undefined {
  const answered = `${where} answered the ${method} with ${statusText(response)}`;
  if (authentication.unanswered) {
    const [why, hint] = UNANSWERED[authentication.unanswered];
    return unreachable(`Authentication failed: ${answered}, and ${why}.`, hint);
  }
  if (response.status !== 403 || !authentication.signed) return undefined;
  const hint = `${CHECK_ACCOUNT} If they are right, check that the account may use this caller ID and address.`;
  return unreachable(`Authentication failed: ${answered} once it had the credentials.`, hint);
}

/** `progress` is the last provisional response. */
export function rangOut(where: string, progress: SipResponse, waitedMs: number): RigError {
  const sent = `${where} sent ${statusText(progress)}`;
  const message = `The call rang out: ${sent}, but did not answer the INVITE in ${duration(waitedMs)}.`;
  return new RigError({ code: "rejected", message, hint: CHECK_LOG });
}

export function refused(refusal: Refusal, audio: Audio): RigError {
  const { status } = refusal.response;
  const answered = `${refusal.where} answered the INVITE with ${statusText(refusal.response)}.`;
  const setupHint = SETUP_HINTS[status];
  const what = REFUSALS[status] ?? (status >= 500 && status < 600 ? "could not take the call" : "rejected the call");
  const hint = status === 488 || status === 606 ? enable(audio) : CHECK_LOG;
  const Failure = status === 503 ? ServerDown : RigError;
  const rejected = new Failure({ code: "rejected", message: `The agent ${what}: ${answered}`, hint });
  return notAuthenticated("INVITE", refusal) ?? (setupHint ? unreachable(answered, setupHint) : rejected);
}

export function notRegistered(refusal: Refusal): RigError {
  const message = `${refusal.where} answered the REGISTER with ${statusText(refusal.response)}.`;
  const hint = "Check the user and domain in the channel's register, and look in the registrar's log.";
  const Failure = refusal.response.status === 503 ? ServerDown : RigError;
  return notAuthenticated("REGISTER", refusal) ?? new Failure({ code: "unreachable", message, hint });
}

export function notRedirected({ where, response }: Refusal, redirect: Exclude<Redirect, { uri: string }>): RigError {
  const answered = `${where} redirected the INVITE with ${statusText(response)}.`;
  if (redirect.obstacle === "host") {
    const message = `${answered} It leads to ${redirect.host.slice(0, 255)}, a host that the channel does not name.`;
    return unreachable(message, "To call that host, add it to the channel's redirectHosts.");
  }
  const [why, hint] = OBSTACLES[redirect.obstacle];
  return unreachable(`${answered} ${why}`, hint);
}

/** `problem` is a clause. */
export function unusableAnswer(where: string, problem: string, audio: Audio): RigError {
  const message = `${where} accepted the INVITE, but its SDP answer cannot be used: ${problem}.`;
  return new RigError({ code: "protocol", message, hint: enable(audio) });
}
