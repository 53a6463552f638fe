import { once } from "node:events";
import { Redis, type RedisOptions } from "ioredis";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import { duration } from "../../rig/model/wording.ts";

const DEFAULT_PORT = 6379;
const CONNECT_MS = 5000;
const RECONNECT_MS = 500;
const URL_CURE =
  "Write redis://HOST:6379, with any password as redis://:PASSWORD@HOST:6379, percent-encoded. For TLS, write rediss://.";

export interface QueueAddress {
  /** Safe to print. */
  place: string;
  options: RedisOptions;
}

/** No message quotes the URL, which can hold a password. */
export function queueAddress(typed: string): QueueAddress {
  try {
    const url = new URL(typed.trim());
    const [, secure] = /^(?:redis|valkey)(s?):$/.exec(url.protocol) ?? [];
    const [, db] = /^\/?(\d*)\/?$/.exec(url.pathname) ?? [];
    if (secure !== undefined && db !== undefined && url.hostname && !url.search && !url.hash) {
      const [host, port] = [url.hostname.replace(/^\[|\]$/g, ""), Number(url.port || DEFAULT_PORT)];
      const [username, password] = [url.username, url.password].map((part) => decodeURIComponent(part) || undefined);
      const tls = secure ? { servername: /^[\d.]+$|:/.test(host) ? undefined : host } : undefined;
      return { place: `${url.hostname}:${port}`, options: { host, port, db: Number(db), username, password, tls } };
    }
  } catch {
    // Refused below.
  }
  throw new RigError({ code: "bad-input", message: "The queue's URL cannot be read.", hint: URL_CURE });
}

/** It must connect at once. After that it reconnects for ever, and its commands wait meanwhile. */
export async function connect({ place, options }: QueueAddress, more: RedisOptions = {}): Promise<Redis> {
  const client = new Redis({
    ...options,
    ...more,
    maxRetriesPerRequest: null,
    retryStrategy: () => RECONNECT_MS,
    connectTimeout: CONNECT_MS,
    keepAlive: CONNECT_MS,
    disconnectTimeout: 0,
  } as RedisOptions & { replyMapping?: undefined });
  client.on("error", () => {});
  try {
    await once(client, "ready", { signal: AbortSignal.timeout(CONNECT_MS) });
    return client;
  } catch (error) {
    client.disconnect();
    throw failureOf(error, place, options.password);
  }
}

function failureOf(error: unknown, place: string, password: string | undefined): RigError {
  const { name, code } = error as NodeJS.ErrnoException;
  if (/WRONGPASS|NOAUTH|\bAUTH\b/.test(messageOf(error))) {
    const message = `The queue at ${place} ${password ? "refused the password" : "needs a password"}.`;
    return new RigError({ code: "bad-input", message, hint: URL_CURE });
  }
  const said = password ? messageOf(error).replaceAll(password, "…") : messageOf(error);
  const why = name === "AbortError" ? `no answer in ${duration(CONNECT_MS)}` : (code ?? said);
  return new RigError({
    code: "unreachable",
    message: `The queue at ${place} cannot be reached (${why}).`,
    hint: "Start Valkey or Redis there, or correct --queue or SIDETONE_QUEUE.",
  });
}
