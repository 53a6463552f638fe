import { createRoute } from "@hono/zod-openapi";
import {
  type ApiRunSummary,
  acceptedSchema,
  acceptSchema,
  callFiltersSchema,
  callListSchema,
  runFiltersSchema,
  runListSchema,
  runSchema,
} from "../../../reports/api/runs.ts";
import { findCalls, matchesSearch } from "../../../reports/views/call-rows.ts";
import { mentionOf, type RunOutline } from "../../../reports/views/run-outline.ts";
import { distinct } from "../../../rig/model/collections.ts";
import { type Api, body, found, idParam, json, REFUSED, refusal } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import type { Head } from "../digests/digests.ts";

const tags = ["Runs"];

export function runRoutes(api: Api, { store, digests, now }: ServiceContext): void {
  const headOf = (id: string) =>
    found(digests.head(id), `simulated run ${id}`, "An import is under Real calls, and a replay under Replays.");

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/runs", tags, summary: "The simulated runs, newest first" },
      request: { query: runFiltersSchema },
      responses: { 200: json(runListSchema, "A page of them."), ...REFUSED },
    }),
    async (c) => {
      const { limit, offset, pack, agent, verdict, kind, q = "" } = c.req.valid("query");
      const heads = digests.heads();
      const own = heads.filter((head) => head.pack === (pack ?? head.pack) && head.agent === (agent ?? head.agent));
      const baselines = store.baselines();
      const summaries = async (of: Head[]) =>
        (await digests.outlines(of)).map((outline) => summaryOf(outline, baselines.includes(outline.id)));
      const names = (of: "pack" | "agent") => distinct(heads.map((head) => head[of])).sort();
      const choices = { packs: names("pack"), agents: names("agent") };
      // Only these filters need every run to have been read.
      if (!verdict && !kind && !q) {
        return c.json(
          { items: await summaries(own.slice(offset, offset + limit)), total: own.length, ...choices },
          200,
        );
      }
      const fitting = (await summaries(own))
        .filter((run) => run.verdict === (verdict ?? run.verdict) && run.kind === (kind ?? run.kind))
        .filter(({ id, agent, view }) => matchesSearch(`${id} ${agent.version} ${view.scope}`.toLowerCase(), q));
      return c.json({ items: fitting.slice(offset, offset + limit), total: fitting.length, ...choices }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/runs/{id}", tags, summary: "One run" },
      request: { params: idParam },
      responses: { 200: json(runSchema, "The run."), ...REFUSED },
    }),
    async (c) => {
      const head = headOf(c.req.valid("param").id);
      const { outline, detail } = await digests.read(head, "outline", "detail");
      const baseline = store.baselineOf(head.pack, head.agent) ?? null;
      const summary = summaryOf({ ...outline, status: head.status }, baseline?.runId === head.id);
      return c.json({ ...summary, baseline, view: detail }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/runs/{id}/calls", tags, summary: "A run's calls, failures first" },
      request: { params: idParam, query: callFiltersSchema },
      responses: { 200: json(callListSchema, "A page of them."), ...REFUSED },
    }),
    async (c) => {
      const { limit, offset, ...filters } = c.req.valid("query");
      const head = headOf(c.req.valid("param").id);
      const read = await digests.read(head, "detail", "rows", ...(filters.q ? (["texts"] as const) : []));
      const { items, byStatus } = findCalls({ ...read, run: read.detail.run }, filters);
      return c.json({ items: items.slice(offset, offset + limit), total: items.length, byStatus }, 200);
    },
  );

  api.openapi(
    createRoute({
      ...{ method: "post", path: "/runs/{id}/accept", tags },
      summary: "Make a run the baseline of its pack and agent",
      request: { params: idParam, body: body(acceptSchema) },
      responses: { 201: json(acceptedSchema, "It is the baseline."), ...REFUSED },
    }),
    async (c) => {
      const head = headOf(c.req.valid("param").id);
      const { asBaseline } = (await digests.read(head, "detail")).detail;
      if (asBaseline.refusal) throw refusal(409, asBaseline.refusal);
      const acceptance = {
        runId: head.id,
        acceptedAt: now().toISOString(),
        note: c.req.valid("json").note || undefined,
      };
      store.accept(acceptance);
      return c.json({ ...acceptance, weaknesses: asBaseline.weaknesses }, 201);
    },
  );
}

function summaryOf(outline: RunOutline, isBaseline: boolean): ApiRunSummary {
  const { id, pack, agent, kind, status, startedAt, endedAt = null, conclusion } = outline;
  const verdict = status === "running" ? null : conclusion.verdict;
  const view = mentionOf(outline);
  return { id, pack, agent, kind, status, startedAt, endedAt, verdict, counts: conclusion.counts, isBaseline, view };
}
