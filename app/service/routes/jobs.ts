import { createRoute } from "@hono/zod-openapi";
import { streamSSE } from "hono/streaming";
import { z } from "zod";
import { pageOf, pagingSchema } from "../../../reports/api/common.ts";
import {
  type ApiCheck,
  type ApiJob,
  checkSchema,
  forecastSchema,
  jobQuerySchema,
  jobSchema,
  scheduleSchema,
} from "../../../reports/api/jobs.ts";
import { isActive, type Job } from "../../../rig/model/job.ts";
import { pageIn } from "../../../rig/model/paging.ts";
import { type Api, body, found, idParam, json, REFUSED, refusal } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { schedulesOf } from "../jobs/schedules.ts";

const tags = ["Jobs"];
const MAX_ACTIVE = 10;
const LOOK_MS = 250;
/** So that a proxy does not take a quiet stream for a dead one. */
const LOOKS_PER_REPEAT = 60;

const NO_PROJECT = {
  message: "This service has no project, so it can run nothing.",
  hint: "Write a sidetone.yaml that names your agents and packs, and start `sidetone serve` beside it.",
};

const list = createRoute({
  method: "get",
  path: "/jobs",
  summary: "List jobs, newest first",
  tags,
  request: { query: jobQuerySchema },
  responses: { 200: json(pageOf(jobSchema), "A page of jobs."), ...REFUSED },
});

const forecast = createRoute({
  method: "post",
  path: "/forecasts",
  summary: "Get a check's calls and time, and dial nothing",
  tags,
  request: { body: body(checkSchema) },
  responses: { 200: json(forecastSchema, "What the check would take."), ...REFUSED },
});

const start = createRoute({
  method: "post",
  path: "/jobs",
  summary: "Start a check, once the jobs ahead of it have ended",
  tags,
  request: { body: body(checkSchema) },
  responses: { 202: json(jobSchema, "The job."), ...REFUSED },
});

const one = createRoute({
  method: "get",
  path: "/jobs/{id}",
  summary: "Get a job",
  tags,
  request: { params: idParam },
  responses: { 200: json(jobSchema, "The job."), ...REFUSED },
});

const cancel = createRoute({
  method: "post",
  path: "/jobs/{id}/cancel",
  summary: "Cancel a job, keeping the calls that have finished",
  tags,
  request: { params: idParam, body: body(z.object({})) },
  responses: { 202: json(jobSchema, "The job, which may still be hanging up."), ...REFUSED },
});

const events = createRoute({
  method: "get",
  path: "/jobs/{id}/events",
  summary: "Follow a job until it ends",
  tags,
  request: { params: idParam },
  responses: {
    200: {
      description: "Server-sent events named job. Each holds a Job: one at once, and one at each change.",
      content: { "text/event-stream": { schema: z.string() } },
    },
    ...REFUSED,
  },
});

const schedules = createRoute({
  method: "get",
  path: "/schedules",
  summary: "List the project's schedules, each with its next turn and last result",
  tags,
  request: { query: pagingSchema },
  responses: { 200: json(pageOf(scheduleSchema), "A page of schedules."), ...REFUSED },
});

export function jobRoutes(api: Api, context: ServiceContext): void {
  const { store, project, queue, env, now } = context;
  const shown = (job: Job): ApiJob => ({ ...job, progress: queue?.progressOf(job.id) });
  // Asking for these also settles the jobs of a service that has died.
  const active = () => store.jobs.active(now().toISOString());
  const jobOf = (id: string) => shown(active().find((job) => job.id === id) ?? found(store.jobs.get(id), "such job"));

  async function plan(check: ApiCheck) {
    if (!project || !queue) throw refusal(409, NO_PROJECT);
    // Planning loads every protocol, which a desk that only browses never needs.
    const checks = await import("../jobs/checks.ts");
    return { ...checks, queue, planned: await checks.planCheck(check, project, context) };
  }

  api.openapi(list, (c) => {
    const { status, schedule, ...paging } = c.req.valid("query");
    active();
    const statuses = status === "active" ? (["queued", "running"] as const) : status && [status];
    const { items, total } = store.jobs.list({ statuses, schedule }, paging);
    return c.json({ items: items.map(shown), total }, 200);
  });

  api.openapi(forecast, async (c) => {
    const { forecastCheck, planned } = await plan(c.req.valid("json"));
    return c.json(await forecastCheck(planned, env), 200);
  });

  api.openapi(start, async (c) => {
    const check = c.req.valid("json");
    const { argsOf, planned, queue } = await plan(check);
    if (active().length >= MAX_ACTIVE) {
      throw refusal(429, { message: `${MAX_ACTIVE} jobs are in line already.`, hint: "Wait, or cancel one." });
    }
    return c.json(
      shown(found(queue.add({ kind: check.kind, ...planned.names }, argsOf(planned.options)), "such job")),
      202,
    );
  });

  api.openapi(one, (c) => c.json(jobOf(c.req.valid("param").id), 200));

  api.openapi(cancel, (c) => {
    const { id, status } = jobOf(c.req.valid("param").id);
    if (!isActive({ status }) && status !== "cancelled") throw refusal(409, { message: "That job has ended already." });
    store.jobs.update(id, { cancelRequested: true });
    queue?.look();
    return c.json(jobOf(id), 202);
  });

  api.openapi(events, (c) => {
    const { id } = jobOf(c.req.valid("param").id);
    return streamSSE(c, async (stream) => {
      let sent = "";
      for (let look = 0; !stream.aborted; look++) {
        const job = jobOf(id);
        const data = JSON.stringify(job);
        if (data !== sent || look % LOOKS_PER_REPEAT === 0)
          await stream.writeSSE({ event: "job", data: (sent = data) });
        if (!isActive(job)) return;
        await stream.sleep(LOOK_MS);
      }
    });
  });

  api.openapi(schedules, (c) => c.json(pageIn(schedulesOf(context), c.req.valid("query")), 200));
}
