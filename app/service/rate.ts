import type { HttpBindings } from "@hono/node-server";
import type { Context, MiddlewareHandler } from "hono";
import { refusal } from "./api.ts";
import { isRead } from "./guards.ts";

const WINDOW_MS = 60_000;
const MAX_WRITES = 600;
export const RETRY_AFTER = { "Retry-After": String(WINDOW_MS / 1000) };

/** Gives the count of a request's address in this minute. No header is believed, so all behind a proxy share one. */
export function minuteTally(now: () => Date): (c: Context) => { count: number } {
  let minute = { index: 0, byAddress: new Map<string | undefined, { count: number }>() };
  return (c) => {
    const index = Math.floor(now().getTime() / WINDOW_MS);
    if (minute.index !== index) minute = { index, byAddress: new Map() };
    const address = (c.env as HttpBindings | undefined)?.incoming.socket.remoteAddress;
    const tally = minute.byAddress.get(address) ?? { count: 0 };
    minute.byAddress.set(address, tally);
    return tally;
  };
}

/** What is written is kept for good, so a script in a loop must not fill the store. */
export function fewWritesOnly(now: () => Date): MiddlewareHandler {
  const tallyOf = minuteTally(now);
  return async (c, next) => {
    if (isRead(c.req.method) || isCancel(c) || ++tallyOf(c).count <= MAX_WRITES) return next();
    const problem = { message: `An address can make at most ${MAX_WRITES} writes a minute.`, hint: "Wait a minute." };
    throw refusal(429, problem, RETRY_AFTER);
  };
}

/** It ends calls that may be costing money, so nothing holds it up. */
export const isCancel = ({ req }: Context) => req.method === "POST" && req.path.endsWith("/cancel");
