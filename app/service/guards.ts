// What keeps other sites' pages, in the same browser, away from the recordings and the phone.
import { isIP } from "node:net";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { secureHeaders } from "hono/secure-headers";
import { isLoopback } from "../../adapters/wire/ice/description.ts";
import type { Access } from "./access.ts";
import { refusal } from "./api.ts";

const MAX_BODY_KIB = 256;
const NAME_CURE = "If that is a name of this service, start it with --allow-host NAME.";
const NONE = ["'none'"];

export const isRead = (method: string) => method === "GET" || method === "HEAD";

export const safeHeaders = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'self'"],
    mediaSrc: ["'self'", "blob:"],
    objectSrc: NONE,
    baseUri: NONE,
    formAction: ["'self'"],
    frameAncestors: NONE,
  },
  // With no-referrer, a browser would send the sign-in form with an Origin of null.
  referrerPolicy: "same-origin",
  // It would bind every service under the host's name. That is for whatever ends the TLS to decide.
  strictTransportSecurity: false,
  xFrameOptions: "DENY",
  permissionsPolicy: { camera: [], microphone: [], geolocation: [] },
});

/** A route may let the browser keep its answer. No shared cache may keep any. */
export const privateCaching: MiddlewareHandler = async (c, next) => {
  await next();
  const asked = c.res.headers.get("Cache-Control") ?? "no-store";
  if (!/private|no-store/.test(asked)) c.header("Cache-Control", `private, ${asked}`);
  else c.header("Cache-Control", asked);
};

/** DNS rebinding needs a name, so a service on the network answers to any address in figures. */
export function knownHostOnly({ address, hosts }: Access): MiddlewareHandler {
  const names = [address, ...hosts.map((host) => new URL(`http://${host}`).hostname)];
  return async (c, next) => {
    const { hostname } = new URL(c.req.url);
    const isFigures = isIP(hostname.replace(/^\[|\]$/g, "")) > 0;
    if (isLoopback(hostname) || names.includes(hostname) || (isFigures && !isLoopback(address))) return next();
    throw refusal(421, { message: "This service does not answer to the name in the Host header.", hint: NAME_CURE });
  };
}

/** Hono's csrf() looks only at what a form can send, and this is for every request. A link from elsewhere is welcome. */
export function ownOriginOnly({ hosts }: Access): MiddlewareHandler {
  return async (c, next) => {
    const origin = c.req.header("Origin");
    const isOwn = (from: string) =>
      URL.canParse(from) && [new URL(c.req.url).host, ...hosts].includes(new URL(from).host);
    const isLink = isRead(c.req.method) && c.req.header("Sec-Fetch-Dest") === "document";
    const isFromElsewhere = c.req.header("Sec-Fetch-Site")?.endsWith("-site") && !isLink;
    if ((origin === undefined || isOwn(origin)) && !isFromElsewhere) return next();
    throw refusal(403, { message: "The request came from another site's page.", hint: NAME_CURE });
  };
}

export const jsonWritesOnly: MiddlewareHandler = async (c, next) => {
  if (isRead(c.req.method) || /^application\/json\s*(?:;|$)/i.test(c.req.header("Content-Type") ?? "")) return next();
  throw refusal(415, {
    message: "A write must be JSON.",
    hint: "Send Content-Type: application/json, and {} at least.",
  });
};

export const smallBodiesOnly = bodyLimit({
  maxSize: MAX_BODY_KIB * 1024,
  onError() {
    throw refusal(413, { message: `A request's body can be at most ${MAX_BODY_KIB} KiB.` });
  },
});
