// Whose fault a failure is. The agent is only a session, so it is the user's set-up or else the provider's.
import { STATUS_CODES } from "node:http";
import { RigError, type RigErrorFields } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { endedBy } from "../hosted/blame.ts";
import type { ApiError } from "./events.ts";

type Ended = Extract<WireInput, { type: "ended" }>;

const MAX_MESSAGE_CHARS = 300;
/** The server quotes a wrong key in part, and an ephemeral one is in no file by which it could be concealed. */
const KEY = /\b(?:sk-|ek_)[\w*-]+/g;

const CHECK_KEY = "Check the channel's apiKey or mint, and that the key may use the Realtime API.";
const CHECK_STATUS = "Look at the service's status.";
const CHECK_SESSION = "Check the channel's url, model and session.";

export function describe({ code, type, message }: ApiError): string {
  const name = (code ?? type ?? "error").slice(0, 80);
  return (message ? `${name}, ${quote(message, MAX_MESSAGE_CHARS)}` : name).replace(KEY, "***");
}

/** The refusal, if it is of the account and says nothing of the agent. `lead` is a sentence without its full stop. */
export function accountFailure(lead: string, error: ApiError, status?: number): RigError | undefined {
  const kind = `${error.code} ${error.type}`;
  const message = sentence(lead, error);
  if (/quota|billing/.test(kind)) {
    return new RigError({ code: "unreachable", message, hint: "Add credit to the account, or raise its budget." });
  }
  if (status === 429 || /rate_limit|session_limit/.test(kind)) {
    return new RigError({ code: "provider", message, hint: "This is the account's rate limit. Lower --concurrency." });
  }
  const isKey = status === 401 || status === 403 || /api_key|authentication|permission/.test(kind);
  return isKey ? new RigError({ code: "unreachable", message, hint: CHECK_KEY }) : undefined;
}

function setupFailure(lead: string, error: ApiError): RigError {
  return new RigError({ code: "unreachable", message: sentence(lead, error), hint: CHECK_SESSION });
}

export function serverFailure(message: string): RigError {
  return new RigError({ code: "provider", message, hint: CHECK_STATUS });
}

/** The shared transports take the far end for the agent. */
export function blamingServer(error: unknown): never {
  const isFarEnds = error instanceof RigError && (error.code === "rejected" || error.code === "protocol");
  throw isFarEnds ? serverFailure(error.message) : error;
}

export function endingOf(error: RigErrorFields): Ended {
  return { type: "ended", ...endedBy(error) };
}

export function refusal(lead: string, error: ApiError, status?: number): RigError {
  const isServers = status === undefined ? error.type !== "invalid_request_error" : status >= 500;
  return (
    accountFailure(lead, error, status) ??
    (isServers ? serverFailure(sentence(lead, error)) : setupFailure(lead, error))
  );
}

export function httpRefusal(url: string, what: string, status: number, error: ApiError = {}): RigError {
  const lead = `${hostOf(url)} answered ${what} with HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  return refusal(lead, error, status);
}

function sentence(lead: string, error: ApiError): string {
  return error.code || error.type || error.message ? `${lead}: ${describe(error)}.` : `${lead}.`;
}
