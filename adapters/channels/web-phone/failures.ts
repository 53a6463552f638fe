import type { Core } from "sip.js";
import { RigError } from "../../../rig/model/errors.ts";
import type { Codec } from "../../../rig/model/telephony.ts";
import { duration, list } from "../../../rig/model/wording.ts";
import { codecName } from "../../wire/ice/agreement.ts";
import type { Unanswered } from "../../wire/sip/digest.ts";
import { type SipResponse, statusText } from "../../wire/sip/message.ts";
import { notRegistered, refused } from "../sip/failures.ts";

const CHECK_LOG = "Look in the server's log for the reason.";

interface Exchange {
  where: string;
  request: Core.OutgoingRequestMessage | undefined;
  response: SipResponse;
  hasPassword: boolean;
  codecs: readonly Codec[];
}

const unreachable = (message: string, hint: string) => new RigError({ code: "unreachable", message, hint });

/** For the final response, other than a 2xx, to a REGISTER or to the INVITE. */
export function refusal({ where, request, response, hasPassword, codecs }: Exchange): RigError {
  const { status } = response;
  const answered = `${where} answered the ${request?.method} with ${statusText(response)}`;
  if (status < 400) return unreachable(`${answered}.`, "A web phone follows no redirect: give the final address.");
  const signed = ["Authorization", "Proxy-Authorization"].some((name) => request?.hasHeader(name));
  const challenged = status === 401 || status === 407;
  if (challenged && hasPassword && !signed) {
    return unreachable(
      `Authentication failed: ${answered}, and its first digest is not MD5.`,
      "Have it offer MD5 first, which is all that sip.js has.",
    );
  }
  const unanswered: Unanswered | undefined = challenged ? (signed ? "refused" : "no-account") : undefined;
  const told = { where, response, authentication: { signed, unanswered } };
  if (request?.method === "REGISTER") return notRegistered(told);
  const failure = refused(told, { codecs });
  if (status !== 488 && status !== 606) return failure;
  const hint = `Enable WebRTC media (ICE, DTLS-SRTP and rtcp-mux) and ${list(codecs.map(codecName), "or")} for this caller.`;
  return new RigError({ code: failure.code, message: failure.message, hint });
}

export function noSocket(where: string, waitedMs: number): RigError {
  return unreachable(
    `No WebSocket to ${where} opened in ${duration(waitedMs)}.`,
    "Check the channel's url, and any firewall on the way.",
  );
}

export function silent(where: string, method: string, waitedMs: number): RigError {
  return unreachable(
    `${where} opened the WebSocket, but did not respond to the ${method} in ${duration(waitedMs)}.`,
    CHECK_LOG,
  );
}

export function unreadable(where: string, response: SipResponse): RigError {
  return new RigError({
    code: "protocol",
    message: `${where} answered the INVITE with ${statusText(response)}, which sip.js cannot use.`,
    hint: "A response needs well-formed headers and the request's own Via, and a 2xx needs a Contact and a To tag.",
  });
}

export function cutOff(step: string, detail: string): RigError {
  return new RigError({ code: "rejected", message: `The call ended ${step}. ${detail}`, hint: CHECK_LOG });
}
