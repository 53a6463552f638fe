import { messageOf, RigError } from "../../../rig/model/errors.ts";
import { CONNECT_TIMEOUT_MS } from "../../../rig/model/limits.ts";
import { duration, list } from "../../../rig/model/wording.ts";
import { type SipResponse, statusText } from "../../wire/sip/message.ts";

const CHECK_URI = "Check the user, host and port in the channel's uri.";
const CHECK_LOG = "Look in the agent's log for the reason.";
const NO_CREDENTIALS = "SIP authentication is not supported. Have the agent admit this machine by its IP address.";

/** Statuses that blame the address or the credentials, not the agent. */
const SETUP_HINTS: Record<number, string> = {
  401: NO_CREDENTIALS,
  403: "Have the agent admit this machine's IP address and the caller ID.",
  404: CHECK_URI,
  405: CHECK_URI,
  407: NO_CREDENTIALS,
  410: CHECK_URI,
  414: CHECK_URI,
  416: CHECK_URI,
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

function unreachable(message: string, hint: string): RigError {
  return new RigError({ code: "unreachable", message, hint });
}

function codeOf(error: unknown): string {
  return (error as NodeJS.ErrnoException).code ?? messageOf(error);
}

function enable(codecs: readonly string[]): string {
  return `Enable ${list(codecs, "or")} over unencrypted RTP at the agent.`;
}

export function unknownHost(host: string, error: unknown): RigError {
  return unreachable(`The host ${host} is unknown (${codeOf(error)}), so no INVITE was sent.`, CHECK_URI);
}

export function noRoute(where: string, error: unknown): RigError {
  return unreachable(`This machine has no route to ${where} (${codeOf(error)}), so no INVITE was sent.`, CHECK_URI);
}

export function cannotBind(host: string, error: unknown): RigError {
  const message = `No UDP port could be opened on ${host} (${codeOf(error)}), so no INVITE was sent.`;
  if (codeOf(error) !== "EADDRNOTAVAIL")
    return new RigError({ code: "internal", message, hint: "Lower --concurrency." });
  return unreachable(message, "Set localAddress to an address of this machine, or leave it out.");
}

export function portClosed(where: string): RigError {
  return unreachable(
    `Nothing listens for SIP at ${where}: the network refused the INVITE.`,
    "Start the agent, or correct its address in the agent file. It must listen on UDP.",
  );
}

/** `progress` is the last provisional response, if there was one. */
export function noAnswer(where: string, progress: SipResponse | undefined): RigError {
  const waited = duration(CONNECT_TIMEOUT_MS);
  if (!progress) {
    return unreachable(
      `Nothing at ${where} responded to the INVITE in ${waited}.`,
      "Check that the agent listens there on UDP, and that no firewall drops SIP in either direction.",
    );
  }
  const message = `The call rang out: ${where} sent ${statusText(progress)}, but did not answer in ${waited}.`;
  return new RigError({ code: "rejected", message, hint: CHECK_LOG });
}

export function refused(where: string, response: SipResponse, codecs: readonly string[]): RigError {
  const { status } = response;
  const answered = `${where} answered the INVITE with ${statusText(response)}.`;
  const setupHint = status < 400 ? "Redirects are not followed: give the final uri." : SETUP_HINTS[status];
  if (setupHint) return unreachable(answered, setupHint);
  const what = REFUSALS[status] ?? (status >= 500 && status < 600 ? "could not take the call" : "rejected the call");
  const hint = status === 488 || status === 606 ? enable(codecs) : CHECK_LOG;
  return new RigError({ code: "rejected", message: `The agent ${what}: ${answered}`, hint });
}

export function unusableAnswer(where: string, codecs: readonly string[]): RigError {
  const message = `${where} accepted the INVITE, but its SDP answer is missing or holds none of the offered audio.`;
  return new RigError({ code: "protocol", message, hint: enable(codecs) });
}
