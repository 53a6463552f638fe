import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { fieldsOf } from "../../rig/model/errors.ts";
import { type Access, LOOPBACK_ONLY } from "./access.ts";
import { createApi } from "./api.ts";
import type { ServiceContext } from "./context.ts";
import {
  jsonWritesOnly,
  knownHostOnly,
  ownOriginOnly,
  privateCaching,
  safeHeaders,
  smallBodiesOnly,
} from "./guards.ts";
import { createMonitor } from "./monitor.ts";
import { API_ROOT, serveDocument } from "./openapi.ts";
import { pacing } from "./pacing.ts";
import { serveAssets, servePages } from "./pages.ts";
import { problemOf } from "./problems.ts";
import { fewWritesOnly } from "./rate.ts";
import { ROUTES } from "./routes/table.ts";
import { tokenHoldersOnly } from "./sign-in.ts";

/** The API and the desk, with no socket. */
export function createService(context: ServiceContext, access: Access = LOOPBACK_ONLY): Hono {
  const api = createApi();
  for (const addRoutes of ROUTES) addRoutes(api, context);
  serveDocument(api);

  const monitor = createMonitor(context);
  const app = new Hono();
  app.use(monitor.watch, safeHeaders, privateCaching, knownHostOnly(access), ownOriginOnly(access), smallBodiesOnly);
  app.get("/healthz", monitor.health);
  serveAssets(app);
  // Everything from here on needs the token.
  if (access.token) app.use(tokenHoldersOnly(access.token, context.now));
  app.use(`${API_ROOT}/*`, jsonWritesOnly, fewWritesOnly(context.now));
  app.use(pacing(context.store.jobs.isAnyRunInUse));
  app.get("/metrics", monitor.metrics);
  app.route(API_ROOT, api);
  servePages(app);
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.res ?? c.json({ message: error.message }, error.status);
    return c.json(problemOf(error, context), fieldsOf(error).code === "bad-input" ? 400 : 500);
  });
  return app;
}
