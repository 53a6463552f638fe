import { STATUS_CODES } from "node:http";
import { type HeaderOf, retryAfterMs } from "../../wire/http/retry-after.ts";

/** `key`: nothing more will be accepted. `request`: this request never will be. The others may pass. */
export type FailureKind = "key" | "request" | "busy" | "down";

/** Why one request failed. The message goes after the service's name, as in "Deepgram dropped the connection". */
export class Failure extends Error {
  readonly kind: FailureKind;
  /** The service's own words, which can hold anything. */
  readonly said: string | undefined;
  readonly retryAfterMs: number | undefined;

  constructor(kind: FailureKind, message: string, more: { said?: string; retryAfterMs?: number } = {}) {
    super(message);
    this.kind = kind;
    this.said = more.said;
    this.retryAfterMs = more.retryAfterMs;
  }
}

export const dropped = () => new Failure("down", "dropped the connection before its answer was whole");
export const unreadable = (what: string) => new Failure("request", `answered with something other than ${what}`);

export function statusFailure(status: number, header: HeaderOf, said = ""): Failure {
  const message = `answered HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  // OpenAI says that the credit is spent with the status of a rate limit.
  if ([401, 402, 403].includes(status) || said.includes("insufficient_quota")) {
    return new Failure("key", message, { said });
  }
  const kind = status === 429 ? "busy" : status >= 500 || status === 408 || status === 409 ? "down" : "request";
  return new Failure(kind, message, { said, retryAfterMs: retryAfterMs(header) });
}

/** For an error from `fetch` or a socket. Only its code is told, because its text can hold the URL. */
export function socketFailure(error: unknown): Failure {
  const { code, cause } = Object(error) as { code?: unknown; cause?: unknown };
  if (cause) return socketFailure(cause);
  if (typeof code !== "string") return new Failure("down", "could not be reached");
  const wasCut = /^(?:ECONNRESET|EPIPE|UND_ERR_SOCKET|UND_ERR_RES_CONTENT)/.test(code);
  return wasCut ? dropped() : new Failure("down", `could not be reached (${code})`);
}
