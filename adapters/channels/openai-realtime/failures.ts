// Whose fault a refusal is. The account and the session are the user's set-up, a rate limit passes, and the rest is the agent's.
import { STATUS_CODES } from "node:http";
import { RigError } from "../../../rig/model/errors.ts";
import { quote } from "../../../rig/model/wording.ts";
import { hostOf } from "../../wire/http/failures.ts";
import type { ApiError } from "./events.ts";

const MAX_MESSAGE_CHARS = 300;
/** The server quotes a wrong key in part, and an ephemeral one is in no file by which it could be concealed. */
const KEY = /\b(?:sk-|ek_)[\w*-]+/g;

const CHECK_KEY = "Check the channel's apiKey or mint, and that the key may use the Realtime API.";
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

export function setupFailure(lead: string, error: ApiError): RigError {
  return new RigError({ code: "unreachable", message: sentence(lead, error), hint: CHECK_SESSION });
}

/** Before the call is up, only a fault of the server itself is one that a real caller would meet. */
export function refusal(lead: string, error: ApiError, status?: number): RigError {
  const isServers = status === undefined ? error.type === "server_error" : status >= 500;
  const failed = new RigError({
    code: "rejected",
    message: sentence(lead, error),
    hint: "Look at the service's status.",
  });
  return accountFailure(lead, error, status) ?? (isServers ? failed : setupFailure(lead, error));
}

export function httpRefusal(url: string, what: string, status: number, error: ApiError = {}): RigError {
  const lead = `${hostOf(url)} answered ${what} with HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
  return refusal(lead, error, status);
}

function sentence(lead: string, error: ApiError): string {
  return error.code || error.type || error.message ? `${lead}: ${describe(error)}.` : `${lead}.`;
}
