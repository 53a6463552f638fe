// `node:http` and not `fetch`, whose web streams cost several times as much for each turn of a text call.
import http, { type IncomingMessage } from "node:http";
import https from "node:https";
import type { Socket } from "node:net";
import { pipeline, type Readable } from "node:stream";
import { createBrotliDecompress, createUnzip } from "node:zlib";

const CONNECT_TIMEOUT_MS = 10_000;
/** A connection is dropped before a server's usual 5 s, so that no request meets one that is closing. */
const POOL = { keepAlive: true, timeout: 4000, maxFreeSockets: 1000 };
const PLAIN = { request: http.request, agent: new http.Agent(POOL) };
const SECURE = { request: https.request, agent: new https.Agent(POOL) };
/** Some gateways refuse a request without these. */
const USUAL_HEADERS = { accept: "*/*", "user-agent": "node" };

interface Sent {
  method: string;
  /** In lower case. */
  headers: Record<string, string>;
  body?: string;
  signal: AbortSignal;
}

/** Resolves when the answer's headers have come. */
export function send(url: string, { method, headers, body, signal }: Sent): Promise<IncomingMessage> {
  const { request, agent } = url.startsWith("https:") ? SECURE : PLAIN;
  const framing = body !== undefined && { "content-length": Buffer.byteLength(body) };
  return new Promise((resolve, reject) => {
    const sent = request(
      url,
      { agent, method, signal, headers: { ...USUAL_HEADERS, ...headers, ...framing } },
      resolve,
    );
    sent.on("error", reject).on("socket", limitConnecting).end(body);
  });
}

function limitConnecting(socket: Socket): void {
  if (!socket.connecting) return;
  const giveUp = () => socket.destroy(Object.assign(new Error("No connection was made."), { code: "ETIMEDOUT" }));
  const timer = setTimeout(giveUp, CONNECT_TIMEOUT_MS);
  const stop = () => clearTimeout(timer);
  socket.once("encrypted" in socket ? "secureConnect" : "connect", stop).once("close", stop);
}

/** The body, unpacked if the server packed it. */
export function decoded(response: IncomingMessage): Readable {
  const encoding = response.headers["content-encoding"]?.toLowerCase() ?? "";
  if (!/^(?:(?:x-)?gzip|deflate|br)$/.test(encoding)) return response;
  return pipeline(response, encoding === "br" ? createBrotliDecompress() : createUnzip(), () => {});
}
