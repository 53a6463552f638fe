import { fieldsOf, RigError } from "../../../rig/model/errors.ts";
import type { JsonObject } from "../../../rig/model/values.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import { type HttpRequest, httpRequest } from "../../wire/http/request.ts";
import { asText, fill, fillText } from "../http/template.ts";
import { callHeaders } from "../web-settings.ts";
import type { SipAnswerSettings } from "./protocol.ts";

export const WEBHOOK_STEP = "The webhook that asks for the call failed";

/** What a request may quote. */
export type Quotes = Record<"number" | "uri" | "callId", string>;

function requestFor(target: Target<SipAnswerSettings>, quotes: Quotes): Omit<HttpRequest, "signal"> {
  const { method, json, form } = target.settings;
  const url = new URL(fillText(target.settings.url, quotes, encodeURIComponent));
  const headers = fill(callHeaders(target), quotes) as Record<string, string>;
  const fields = fill(json ?? form ?? {}, quotes) as JsonObject;
  const pairs = Object.entries(fields).map(([key, value]): [string, string] => [key, asText(value)]);
  if (method === "GET") {
    for (const [key, value] of pairs) url.searchParams.set(key, value);
    return { url: url.href, method, headers };
  }
  const [type, body] = form
    ? ["application/x-www-form-urlencoded", String(new URLSearchParams(pairs))]
    : ["application/json", JSON.stringify(fields)];
  return { url: url.href, method, headers: { "Content-Type": type, ...headers }, body };
}

/** Asks the agent to call. Whatever goes wrong, no call was promised, so the fault is never the agent's. */
export async function trigger(target: Target<SipAnswerSettings>, quotes: Quotes, signal: AbortSignal): Promise<void> {
  try {
    await httpRequest({ ...requestFor(target, quotes), signal });
  } catch (error) {
    const { message, hint } = fieldsOf(error);
    throw new RigError({ code: "unreachable", message: `${WEBHOOK_STEP}: ${message}`, hint });
  }
}
