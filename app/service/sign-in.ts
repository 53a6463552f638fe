// Scripts show the token itself. A browser trades it for a cookie, since audio and event streams can send no header.
import { randomBytes } from "node:crypto";
import type { Context, MiddlewareHandler } from "hono";
import { getSignedCookie, setSignedCookie } from "hono/cookie";
import { timingSafeEqual } from "hono/utils/buffer";
import { TOKEN_VARIABLE } from "./access.ts";
import { isForPage, signInPage } from "./pages.ts";
import { minuteTally, RETRY_AFTER } from "./rate.ts";

const COOKIE = "sidetone_session";
const SESSION_MS = 7 * 24 * 3_600_000;
const MAX_GUESSES = 10;

const REFUSALS = {
  missing: { status: 401, message: "This service needs its token." },
  wrong: { status: 401, message: "That is not the token." },
  limited: { status: 429, message: "There have been too many wrong tokens from this address. Wait a minute." },
} as const;
const HINT = `In a browser, load the page again to sign in. From a script, send Authorization: Bearer $${TOKEN_VARIABLE}.`;

export function tokenHoldersOnly(token: string, now: () => Date): MiddlewareHandler {
  // Not the token, so that a cookie tells nothing of it. A restart signs everyone out.
  const key = randomBytes(32);
  const guessesOf = minuteTally(now);

  async function judge(c: Context, offered: unknown): Promise<keyof typeof REFUSALS | "right"> {
    if (typeof offered !== "string") return "missing";
    const isRight = await timingSafeEqual(token, offered.trim());
    // Nothing is awaited from here on, so guesses that are sent together are counted in turn.
    const wrong = guessesOf(c);
    if (wrong.count >= MAX_GUESSES) return "limited";
    if (!isRight) wrong.count++;
    return isRight ? "right" : "wrong";
  }

  async function startSession(c: Context): Promise<Response> {
    await setSignedCookie(c, COOKIE, String(now().getTime() + SESSION_MS), key, {
      httpOnly: true,
      // Lax, so that a link in a chat opens its call. Writes are guarded by their Origin.
      sameSite: "Lax",
      secure: c.req.header("Origin")?.startsWith("https:"),
      maxAge: SESSION_MS / 1000,
    });
    // With one slash, it cannot name another host. The browser keeps the fragment.
    return c.redirect(new URL(c.req.url).pathname.replace(/^\/+/, "/"), 303);
  }

  return async (c, next) => {
    const isPage = isForPage(c);
    const isForm = isPage && c.req.method === "POST";
    if (!isForm && Number(await getSignedCookie(c, key, COOKIE)) > now().getTime()) return next();
    const bearer = c.req.header("Authorization")?.match(/^Bearer +(.+)$/i)?.[1];
    const outcome = await judge(c, isForm ? new URLSearchParams(await c.req.text()).get("token") : bearer);
    if (outcome === "right") return isForm ? startSession(c) : next();
    const { status, message } = REFUSALS[outcome];
    const headers = outcome === "limited" ? RETRY_AFTER : { "WWW-Authenticate": 'Bearer realm="Sidetone"' };
    if (!isPage) return c.json({ message, hint: HINT }, status, headers);
    return c.html(signInPage(outcome === "missing" ? undefined : message), status, headers);
  };
}
