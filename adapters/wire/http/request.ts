import type { IncomingHttpHeaders } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { RigError } from "../../../rig/model/errors.ts";
import { MAX_MESSAGE_BYTES } from "../../../rig/model/limits.ts";
import { connectionFailure, hostOf, interrupted, statusFailure } from "./failures.ts";
import { decoded, send } from "./send.ts";

const UTF8 = new TextDecoder();

export interface HttpRequest {
  url: string;
  /** POST unless given. */
  method?: string;
  headers?: Record<string, string>;
  body?: string;
  /** The only bound on time. */
  signal: AbortSignal;
  /** Names the request in a failure, such as "the offer". */
  what?: string;
}

export interface HttpResponse {
  status: number;
  headers: IncomingHttpHeaders;
  text: string;
}

/** One request, which follows no redirect. Resolves on a 2xx, and otherwise throws a `RigError`. */
export async function httpRequest(request: HttpRequest): Promise<HttpResponse> {
  const { method = "POST", body, signal } = request;
  const { url, headers } = prepareRequest(request.url, request.headers);
  try {
    const response = await send(url, { method, headers, body, signal });
    const status = response.statusCode ?? 0;
    if (status < 200 || status >= 300) {
      response.destroy();
      throw statusFailure(url, status, request.what);
    }
    const text = await readBounded(decoded(response));
    if (text === undefined) throw oversized(url);
    return { status, headers: response.headers, text };
  } catch (error) {
    throw signal.aborted ? interrupted() : connectionFailure(url, error);
  }
}

/** Moves a URL's credentials into Basic auth. Header names come out in lower case, and the last of a name wins. */
export function prepareRequest(
  address: string,
  given: Record<string, string> = {},
): { url: string; headers: Record<string, string> } {
  if (!URL.canParse(address)) {
    throw new RigError({ code: "unreachable", message: "The address is not a URL.", hint: "Correct the agent file." });
  }
  const url = new URL(address);
  const headers = new Headers();
  if (url.username || url.password) {
    const credentials = `${percentDecode(url.username)}:${percentDecode(url.password)}`;
    headers.set("authorization", `Basic ${Buffer.from(credentials).toString("base64")}`);
    url.username = "";
    url.password = "";
  }
  for (const [name, value] of Object.entries(given)) {
    try {
      headers.set(name, value);
    } catch {
      throw new RigError({
        code: "unreachable",
        message: `The header ${JSON.stringify(name)} cannot be sent over HTTP.`,
        hint: "Take line breaks and unusual characters out of its name and value.",
      });
    }
  }
  return { url: url.href, headers: Object.fromEntries(headers) };
}

/** A body as text, or undefined as soon as it passes `maxBytes`. */
export async function readBounded(
  body: AsyncIterable<Uint8Array> | null,
  maxBytes = MAX_MESSAGE_BYTES,
): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > maxBytes) return undefined;
    chunks.push(chunk);
  }
  return UTF8.decode(Buffer.concat(chunks));
}

function oversized(url: string): RigError {
  return new RigError({
    code: "protocol",
    message: `${hostOf(url)} sent a body of more than ${MAX_MESSAGE_BYTES / 2 ** 20} MiB.`,
    hint: "Check that the URL is the agent's endpoint, and keep each answer under that size.",
  });
}
