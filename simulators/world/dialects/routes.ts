import { Hono, type MiddlewareHandler } from "hono";
import { timingSafeEqual } from "hono/utils/buffer";
import type { WorldSpec } from "../../../rig/model/pack.ts";
import { type AskWorld, refused } from "./dialect.ts";
import { answerRetell } from "./retell.ts";
import { answerVapi } from "./vapi.ts";

/** The world's tools in the shapes that other programs post. `worlds` are the pack's and its scenarios'. */
export function dialectRoutes(ask: AskWorld, worlds: WorldSpec[]): Hono {
  return new Hono({ strict: false })
    .all("/mcp", async (context) => (await import("./mcp.ts")).answerMcp(context, ask, worlds))
    .all("/vapi", (context) => answerVapi(context, ask))
    .all("/retell", (context) => answerRetell(context, ask));
}

/** A hosted agent reaches the world through a tunnel, which anyone else can use too. */
export function guard(token: string | undefined): MiddlewareHandler {
  return async ({ req }, next) => {
    // MCP requires this of a local server: any page in a browser can post to loopback.
    if (req.path.startsWith("/mcp") && req.header("origin")) throw refused(403, "MCP is not served to web pages.");
    const offered = req.header("x-sidetone-token") ?? req.query("token") ?? "";
    if (token !== undefined && !(await timingSafeEqual(token, offered))) {
      throw refused(401, "Send the agent file's world.token as X-Sidetone-Token, or as ?token= in the URL.");
    }
    await next();
  };
}
