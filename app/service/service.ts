import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { fieldsOf } from "../../rig/model/errors.ts";
import { packageVersion } from "../package-root.ts";
import { createApi } from "./api.ts";
import type { ServiceContext } from "./context.ts";
import { servePages } from "./pages.ts";
import { ROUTES } from "./routes/table.ts";

/** The API and the desk, with no socket. */
export function createService(context: ServiceContext): Hono {
  const api = createApi();
  for (const addRoutes of ROUTES) addRoutes(api, context);
  api.doc31("/openapi.json", {
    openapi: "3.1.0",
    info: { title: "Sidetone", version: packageVersion },
    servers: [{ url: "/api/v1" }],
  });

  const app = new Hono();
  app.route("/api/v1", api);
  servePages(app);
  app.notFound((c) => c.json({ message: "There is nothing at this address." }, 404));
  app.onError((error, c) => {
    if (error instanceof HTTPException) return error.res ?? c.json({ message: error.message }, error.status);
    const { code, message, hint } = fieldsOf(error);
    return c.json({ message, hint }, code === "bad-input" ? 400 : 500);
  });
  return app;
}
