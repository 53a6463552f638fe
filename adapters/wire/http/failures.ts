import { STATUS_CODES } from "node:http";
import { RigError } from "../../../rig/model/errors.ts";

/** The agent was reached, and the connection broke before its answer was whole. */
export class ConnectionCut extends RigError {
  constructor(url: string) {
    super({
      code: "rejected",
      message: `${hostOf(url)} cut the connection before it had answered.`,
      hint: "Look in the agent's log for a crash.",
    });
  }
}

const CUT_CODES = new Set(["ECONNRESET", "EPIPE", "UND_ERR_SOCKET", "UND_ERR_RES_CONTENT_LENGTH_MISMATCH"]);
const TLS_CODE = /^ERR_(SSL|TLS)_|CERT|^UNABLE_TO_|^EPROTO$/;
const CHECK_ADDRESS = "Check the channel's address in the agent file.";

const STATUS_HINTS: Record<number, string> = {
  401: "Check the credentials in the channel's headers or URL.",
  403: "Check the credentials in the channel's headers or URL.",
  404: "Check the path in the channel's URL.",
  405: "Check the path in the channel's URL, and the channel's protocol.",
  426: "It wants a WebSocket. Check the channel's port and protocol.",
};

/** All of a URL that a message may hold: its path and query can be secrets too. */
export function hostOf(url: string): string {
  return URL.canParse(url) ? new URL(url).host : "The agent";
}

export function interrupted(): RigError {
  return new RigError({ code: "interrupted", message: "The call was interrupted." });
}

/** For a status that is not the one hoped for. `what` names the request, such as "the offer". */
export function statusFailure(url: string, status: number, what = "the request"): RigError {
  const message = `${hostOf(url)} answered ${what} with HTTP ${`${status} ${STATUS_CODES[status] ?? ""}`.trim()}.`;
  const redirected = status >= 300 && status < 400;
  const hint = redirected ? "Redirects are not followed: give the final URL in the agent file." : STATUS_HINTS[status];
  if (hint) return new RigError({ code: "unreachable", message, hint });
  return new RigError({ code: "rejected", message, hint: "Look in the agent's log for the reason." });
}

/** For an error from `fetch` or a socket. Only its code is quoted, because its text can hold the URL or a header. */
export function connectionFailure(url: string, error: unknown): RigError {
  if (error instanceof RigError) return error;
  const host = hostOf(url);
  const code = codeOf(error) ?? "";
  const unreachable = (message: string, hint: string) => new RigError({ code: "unreachable", message, hint });
  if (CUT_CODES.has(code)) return new ConnectionCut(url);
  if (code === "ECONNREFUSED") {
    return unreachable(`Nothing listens at ${host}.`, "Start the agent, or correct its address in the agent file.");
  }
  if (code === "ENOTFOUND" || code === "EAI_AGAIN") return unreachable(`The host ${host} is unknown.`, CHECK_ADDRESS);
  if (TLS_CODE.test(code)) {
    return unreachable(
      `TLS with ${host} failed (${code}).`,
      "Check that the port speaks TLS. For a private authority, set NODE_EXTRA_CA_CERTS to its certificate.",
    );
  }
  if (code.startsWith("HPE_") || code === "UND_ERR_HEADERS_OVERFLOW") {
    return unreachable(`${host} did not answer in valid HTTP (${code}).`, CHECK_ADDRESS);
  }
  if (error instanceof Error && error.cause instanceof Error && error.cause.message === "bad port") {
    return unreachable(`The port of ${host} is reserved for a protocol other than HTTP.`, CHECK_ADDRESS);
  }
  return unreachable(`${host} could not be reached${code && ` (${code})`}.`, CHECK_ADDRESS);
}

/** The innermost code: `fetch` wraps the socket's error. */
function codeOf(error: unknown): string | undefined {
  if (typeof error !== "object" || error === null) return undefined;
  const own = "code" in error && typeof error.code === "string" ? error.code : undefined;
  return ("cause" in error ? codeOf(error.cause) : undefined) ?? own;
}
