import { createHash } from "node:crypto";
import { RigError } from "../../../rig/model/errors.ts";
import { list, quote } from "../../../rig/model/wording.ts";
import type { DialContext, Target } from "../../../rig/ports/channel.ts";
import type { WireInput } from "../../../rig/ports/wire.ts";
import { hostOf } from "../../wire/http/failures.ts";
import { httpRequest } from "../../wire/http/request.ts";
import { twilioSignature } from "../../wire/twilio/signature.ts";
import { type Noun, readTwiml } from "../../wire/twilio/twiml.ts";
import { callHeaders } from "../web-settings.ts";
import { isWebhook, type TwilioSettings } from "./protocol.ts";

type Signal = Extract<WireInput, { type: "signal" }>;
export type Sids = { accountSid: string; callSid: string };

/** How to open the media socket, and what was learnt on the way. */
export interface Route {
  url: string;
  headers: Record<string, string>;
  parameters: Record<string, string>;
  /** Those of the TwiML's noun. Absent without a webhook. */
  attributes?: Record<string, string>;
  signals: Signal[];
}

export function sid(prefix: string, source: string): string {
  return prefix + createHash("sha256").update(`${prefix} ${source}`).digest("hex").slice(0, 32);
}

export function sidsOf(callId: string): Sids {
  return { accountSid: sid("AC", "sidetone"), callSid: sid("CA", callId) };
}

export async function routeOf(target: Target<TwilioSettings>, noun: Noun, context: DialContext): Promise<Route> {
  return isWebhook(target.settings.url) ? webhookRoute(target, noun, context) : directRoute(target, noun, context);
}

function directRoute(target: Target<TwilioSettings>, noun: Noun, { clock }: DialContext): Route {
  const { url, publicUrl } = target.settings;
  const summary = "The socket's URL has a query string. The rig sent it, and Twilio would drop it.";
  const signals: Signal[] = [{ type: "signal", atMs: clock.nowMs(), direction: "sent", summary }];
  const headers = signedHeaders(target, publicUrl ?? url);
  return { url, headers, parameters: {}, signals: noun === "Stream" && new URL(url).search ? signals : [] };
}

/** Announces the call to the voice webhook, and reads the route from its TwiML. */
async function webhookRoute(target: Target<TwilioSettings>, noun: Noun, context: DialContext): Promise<Route> {
  const { url, publicUrl } = target.settings;
  const signals: Signal[] = [];
  const tell = (direction: Signal["direction"], summary: string) =>
    signals.push({ type: "signal", atMs: context.clock.nowMs(), direction, summary });

  const form = formOf(target, sidsOf(target.callId));
  tell("sent", `POST to the webhook at ${hostOf(url)}`);
  const response = await httpRequest({
    url,
    headers: { ...signedHeaders(target, publicUrl ?? url, form), "Content-Type": "application/x-www-form-urlencoded" },
    body: new URLSearchParams(form).toString(),
    signal: context.signal,
    what: "the webhook request",
  });
  const stream = readTwiml(response.text, noun);
  const named = stream.url.replace(noun === "Stream" ? /[?#].*/s : /#.*/s, "");
  tell("received", `TwiML: <Connect><${noun}> to ${hostOf(named)}`);
  if (stream.skipped.length > 0) {
    const verbs = list(stream.skipped.slice(0, 5).map((verb) => quote(verb, 20)));
    tell("received", `The TwiML has ${verbs} ahead of the stream, which the rig does not play.`);
  }
  if (noun === "Stream" && new URL(stream.url).search) {
    tell("received", "The stream URL's query string was dropped, as Twilio drops it. Use <Parameter>.");
  }
  const headers = signedHeaders(target, named);
  const { parameters, attributes } = stream;
  return { url: socketUrl(new URL(named), target.settings), headers, parameters, attributes, signals };
}

function formOf({ from, settings: { to } }: Target<TwilioSettings>, { accountSid, callSid }: Sids) {
  const call = { CallSid: callSid, CallStatus: "ringing", Direction: "inbound" };
  return { AccountSid: accountSid, ApiVersion: "2010-04-01", ...call, From: from, Caller: from, To: to, Called: to };
}

function signedHeaders(target: Target<TwilioSettings>, url: string, form?: Record<string, string>) {
  const { authToken } = target.settings;
  if (authToken === undefined) return callHeaders(target);
  // The agent rebuilds the URL from the request, which holds neither credentials nor a fragment.
  const signed = url.replace(/^(\w+:\/\/)[^/?#]*@/, "$1").replace(/#.*/s, "");
  return { ...callHeaders(target), "X-Twilio-Signature": twilioSignature(authToken, signed, form) };
}

function socketUrl(named: URL, { url, streamUrl }: TwilioSettings): string {
  if (streamUrl !== undefined) {
    const override = new URL(streamUrl);
    if (override.pathname === "/") override.pathname = named.pathname;
    override.search ||= named.search;
    return override.href;
  }
  const webhook = new URL(url);
  if (named.hostname !== webhook.hostname) {
    throw new RigError({
      code: "unreachable",
      message: `The TwiML names a stream on ${named.host}, and the rig contacts no host that is not in the agent file.`,
      hint: "Set the channel's streamUrl to where the agent's socket can be reached.",
    });
  }
  if (webhook.protocol === "https:" && named.protocol === "ws:") {
    throw new RigError({
      code: "protocol",
      message: "The webhook is encrypted, and its TwiML names a stream that is not.",
      hint: "Name a wss URL in the TwiML, as Twilio requires, or set the channel's streamUrl.",
    });
  }
  return named.href;
}
