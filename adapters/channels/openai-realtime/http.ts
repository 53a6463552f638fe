import { z } from "zod";
import { RigError } from "../../../rig/model/errors.ts";
import type { Target } from "../../../rig/ports/channel.ts";
import { connectionFailure, hostOf, interrupted } from "../../wire/http/failures.ts";
import { prepareRequest, readBounded } from "../../wire/http/request.ts";
import { withRetryAfter } from "../../wire/http/retry-after.ts";
import { jsonIn } from "../offer/signalling.ts";
import { callHeaders } from "../web-settings.ts";
import { apiError } from "./events.ts";
import { httpRefusal } from "./failures.ts";
import type { RealtimeSettings } from "./protocol.ts";
import { modelOf } from "./session.ts";

const errorBody = z.object({ error: apiError });

const key = z.string().regex(/^[\x21-\x7e]+$/);
const secret = z.union([key, z.object({ value: key }).transform(({ value }) => value)]);
/** OpenAI's own answer, passed on whole, and the names that apps give the key when they pick it out. */
const KEY_NAMES = ["value", "client_secret", "clientSecret", "ephemeral_key", "ephemeralKey", "token", "key"];
const minted = z.looseObject({ session: z.object({ model: z.string() }).optional().catch(undefined) });

interface Request extends Pick<RequestInit, "method" | "body"> {
  url: string;
  headers: Record<string, string>;
  signal: AbortSignal;
}

/** Unlike `httpRequest`, it reads a refusal's body: only that tells a spent quota from a rate limit. */
export async function ask(what: string, { method = "POST", body, signal, ...request }: Request): Promise<string> {
  const { url, headers } = prepareRequest(request.url, request.headers);
  try {
    const response = await fetch(url, { method, headers, body, signal, redirect: "manual" });
    const text = (await readBounded(response.body)) ?? "";
    if (response.ok) return text;
    const refusal = httpRefusal(url, what, response.status, errorBody.safeParse(jsonIn(text)).data?.error);
    throw withRetryAfter(refusal, (name) => response.headers.get(name));
  } catch (error) {
    throw signal.aborted ? interrupted() : connectionFailure(url, error);
  }
}

/** The headers and the model for one call. An ephemeral key is minted afresh each time. */
export async function credentialsFor(target: Target<RealtimeSettings>, signal: AbortSignal) {
  const { settings } = target;
  const { token, model } = settings.mint ? await mint(settings.mint, target, signal) : { token: settings.apiKey };
  const headers = { ...(token && { Authorization: `Bearer ${token}` }), ...callHeaders(target) };
  return { headers, model: modelOf(settings, model) };
}

async function mint(settings: NonNullable<RealtimeSettings["mint"]>, target: Target, signal: AbortSignal) {
  const { url, json, method = json ? "POST" : "GET" } = settings;
  const headers = { ...(json && { "Content-Type": "application/json" }), ...callHeaders({ ...target, settings }) };
  const text = await ask("the request for a key", { url, method, headers, body: JSON.stringify(json), signal }).catch(
    (error: RigError) => {
      if (!error.hint?.startsWith("Check the channel's")) throw error;
      throw new RigError({ ...error, message: error.message, hint: "Check the url, method and headers under mint." });
    },
  );
  const answer = minted.safeParse(jsonIn(text)).data;
  const token =
    KEY_NAMES.map((name) => secret.safeParse(answer?.[name]).data).find(Boolean) ?? /^ek_\w+$/.exec(text.trim())?.[0];
  if (token) return { token, model: answer?.session?.model };
  throw new RigError({
    code: "unreachable",
    message: `${hostOf(url)} answered the request for a key, and gave none.`,
    hint: 'Check the url under mint. Its answer must be JSON with the key as "value" or "client_secret".',
  });
}
