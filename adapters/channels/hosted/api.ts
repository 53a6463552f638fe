import { RigError } from "../../../rig/model/errors.ts";
import type { Json, JsonObject } from "../../../rig/model/values.ts";
import { connectionFailure, hostOf, interrupted, statusFailure } from "../../wire/http/failures.ts";
import { prepareRequest, readBounded } from "../../wire/http/request.ts";
import { withRetryAfter } from "../../wire/http/retry-after.ts";
import { notTheAgents, type Platform } from "./blame.ts";
import { objectAt, parsed, textAt } from "./fields.ts";

interface ApiRequest {
  url: string;
  headers: Record<string, string>;
  /** Makes it a POST. */
  body?: JsonObject;
  /** Names the request in a failure. */
  what: string;
  signal: AbortSignal;
}

/** `path` under a base URL, which may have a path and a query of its own. */
export function under(base: string, path: string, query: Record<string, string> = {}): string {
  const url = new URL(base);
  url.pathname = url.pathname.replace(/\/*$/, path);
  for (const [name, value] of Object.entries(query)) url.searchParams.set(name, value);
  return url.href;
}

/** One request to a platform. A refusal's body is read, because the status seldom says whose fault it is. */
export async function askPlatform(platform: Platform, request: ApiRequest): Promise<JsonObject> {
  const { body, what, signal } = request;
  const { url, headers } = prepareRequest(request.url, { ...request.headers, "Content-Type": "application/json" });
  try {
    const method = body ? "POST" : "GET";
    const response = await fetch(url, { method, headers, body: JSON.stringify(body), signal, redirect: "manual" });
    const answer = objectAt(parsed((await readBounded(response.body)) ?? ""));
    if (response.ok) return answer;
    const { status } = response;
    const refusal = notTheAgents(platform, `answered ${what} with HTTP ${status}`, reasonIn(answer), status);
    throw withRetryAfter(refusal ?? statusFailure(url, status, what), (name) => response.headers.get(name));
  } catch (error) {
    throw signal.aborted ? interrupted() : connectionFailure(url, error);
  }
}

function reasonIn({ message, detail }: JsonObject): string {
  const reasons = [message ?? detail ?? []].flat();
  return reasons.map((reason) => textAt(reason) ?? textAt(reason, "message") ?? textAt(reason, "msg") ?? "").join("; ");
}

/** Whether a URL that the platform handed out is on the host that the user chose, or another in the platform's `domain`. */
export function isOwn(named: string, base: string, domain: string): boolean {
  if (!URL.canParse(named)) return false;
  const [url, chosen] = [new URL(named), new URL(base)];
  if (chosen.protocol === "https:" && !/^(?:https|wss):$/.test(url.protocol)) return false;
  return url.hostname === chosen.hostname || [url, chosen].every(({ hostname }) => hostname.endsWith(`.${domain}`));
}

export function socketNamed(named: Json | undefined, base: string, domain: string): string {
  const url = textAt(named) ?? "";
  const isSocket = /^wss?:\/\//.test(url) && URL.canParse(url);
  if (isSocket && isOwn(url, base, domain)) return url;
  const fault = isSocket ? `a socket at ${hostOf(url)}, which is another host or is not encrypted` : "no socket";
  const hint = "Check that the channel's url is the platform's API, or leave it out.";
  throw new RigError({ code: "unreachable", message: `${hostOf(base)} named ${fault}.`, hint });
}
