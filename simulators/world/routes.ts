import type { HttpBindings } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { readBounded } from "../../adapters/wire/http/request.ts";
import { messageOf } from "../../rig/model/errors.ts";
import type { WorldSpec } from "../../rig/model/pack.ts";
import type { ToolAnswer } from "../../rig/ports/world.ts";
import { queryPassedOn } from "./credentials.ts";
import { type AskWorld, identityOf, responseOf } from "./dialects/dialect.ts";
import { dialectRoutes, guard } from "./dialects/routes.ts";
import type { SimulatedWorldHost } from "./host.ts";

const NOT_FOUND = "Tools are served at POST /tools/NAME, /mcp, /vapi and /retell, and reports are taken at /events.";

export function routes(host: SimulatedWorldHost, worlds: WorldSpec[], token: string | undefined): Hono {
  const ask: AskWorld = (request, http) =>
    host.request(
      host.forwards ? { ...request, headers: Object.fromEntries(http.headers), signal: http.signal } : request,
    );
  return new Hono({ strict: false })
    .use(guard(token))
    .all("/tools/*", async (context) => {
      const tool = context.req.path.slice("/tools/".length);
      const query = queryPassedOn(context.req.url, token);
      return answered(context, await ask({ tool, query, ...(await requestOf(context)) }, context.req.raw));
    })
    .all("/events", async (context) => answered(context, host.report(await requestOf(context))))
    .route("/", dialectRoutes(ask, worlds))
    .notFound((context) => context.json({ error: NOT_FOUND }, 404))
    .onError((error, context) =>
      error instanceof HTTPException ? error.getResponse() : context.json({ error: messageOf(error) }, 500),
    );
}

// These two use Node's own streams where there are any, since web streams would cost more than all the rest of a request.
async function requestOf(context: Context) {
  const { incoming }: Partial<HttpBindings> = context.env ?? {};
  const body = await readBounded(incoming?.iterator({ destroyOnReturn: false }) ?? context.req.raw.body);
  return { method: context.req.method, body, oversized: body === undefined, ...identityOf(context) };
}

function answered(context: Context, answer: ToolAnswer): Response {
  const { outgoing }: Partial<HttpBindings> = context.env ?? {};
  if (!outgoing || answer.status !== 200) return responseOf(answer);
  outgoing.setHeader("content-type", "application/json").end(JSON.stringify(answer.result));
  return RESPONSE_ALREADY_SENT;
}
