// What an operator watches: health, a log line for each request, and Prometheus's figures.
import type { Context, Handler, MiddlewareHandler } from "hono";
import { matchedRoutes } from "hono/route";
import { Histogram, Registry } from "prom-client";
import { fieldsOf } from "../../rig/model/errors.ts";
import type { ServiceContext } from "./context.ts";
import { addGauges } from "./gauges.ts";
import { API_ROOT } from "./openapi.ts";

/** They are asked for every few seconds, and would bury the rest of the log. */
const POLLED = ["/healthz", "/metrics", `${API_ROOT}/jobs`, `${API_ROOT}/schedules`];

export interface Monitor {
  watch: MiddlewareHandler;
  health: Handler;
  metrics: Handler;
}

/** A path or a query could hold anyone's words, and each would be a new series. */
function patternOf(c: Context): string {
  return matchedRoutes(c).find(({ method }) => method !== "ALL")?.path ?? "unknown";
}

/** The message of a crash could quote what it was reading. */
export function traceOf(error: unknown): object {
  const { code, message } = fieldsOf(error);
  if (code === "store") return { code, message };
  const { name, stack } = error instanceof Error ? error : new Error();
  return { code, type: name, stack: stack?.split("\n").filter((line) => line.startsWith("    at ")) };
}

export function createMonitor(context: ServiceContext): Monitor {
  const { store, queue, log } = context;
  const registry = new Registry();
  const durations = new Histogram({
    name: "sidetone_http_request_duration_seconds",
    help: "Time from a request to the start of its answer.",
    labelNames: ["method", "route", "status"],
    buckets: [0.01, 0.03, 0.1, 0.3, 1, 3, 10],
    registers: [registry],
  });
  addGauges(registry, context);

  return {
    async watch(c, next) {
      const stop = durations.startTimer();
      await next();
      const request = { method: c.req.method, route: patternOf(c), status: c.res.status };
      const line = { ...request, durationMs: Math.round(1000 * stop(request)) };
      if (request.status >= 500) log?.error({ ...line, error: c.error && traceOf(c.error) }, "request failed");
      else if (request.status >= 400) log?.warn(line, "request refused");
      else if (request.method !== "GET" || !POLLED.includes(request.route)) log?.info(line, "request");
    },
    health(c) {
      const trouble = (message: string) => c.json({ status: "failing", message }, 503);
      if (queue?.isBroken()) return trouble("Jobs can no longer be started. Start the service again.");
      try {
        store.jobs.get("");
      } catch {
        return trouble("The store cannot be read.");
      }
      return c.json({ status: "ok" });
    },
    metrics: async (c) => c.body(await registry.metrics(), 200, { "Content-Type": registry.contentType }),
  };
}
