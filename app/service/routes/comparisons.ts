import { createRoute } from "@hono/zod-openapi";
import { z } from "zod";
import { pagingSchema } from "../../../reports/api/common.ts";
import {
  type ApiComparisonSummary,
  compareSchema,
  comparisonListSchema,
  comparisonSchema,
  comparisonSummarySchema,
} from "../../../reports/api/comparisons.ts";
import { callPairsOf } from "../../../reports/views/call-pairs.ts";
import { comparisonView } from "../../../reports/views/comparison.ts";
import { replyTimesOfBoth } from "../../../reports/views/reply-times.ts";
import { mentionOf } from "../../../reports/views/run-outline.ts";
import type { StoredComparison } from "../../../rig/model/comparison.ts";
import { marginsOf } from "../../compare-stored.ts";
import { newComparisonId } from "../../ids.ts";
import { type Api, body, found, idParam, json, REFUSED, refusal } from "../api.ts";
import type { ServiceContext } from "../context.ts";

const tags = ["Comparisons"];

export function comparisonRoutes(api: Api, { store, digests, now }: ServiceContext): void {
  api.openapi(
    createRoute({
      ...{ method: "get", path: "/comparisons", tags, summary: "The stored comparisons, newest first" },
      request: { query: pagingSchema.extend({ run: z.string().optional().describe("The id of either side.") }) },
      responses: { 200: json(comparisonListSchema, "A page of them."), ...REFUSED },
    }),
    (c) => {
      const { run, ...paging } = c.req.valid("query");
      return c.json(store.catalogue.comparisons(paging, run), 200);
    },
  );

  async function sideOf(runId: string) {
    const head = digests.head(runId);
    if (!head) return { rows: [], replies: [], shown: undefined };
    const { outline, detail, ...calls } = await digests.read(head, "outline", "detail", "rows", "replies");
    return { ...calls, shown: { run: mentionOf(outline), ladder: detail.run.ladder } };
  }

  api.openapi(
    createRoute({
      ...{ method: "get", path: "/comparisons/{id}", tags, summary: "One comparison" },
      request: { params: idParam },
      responses: { 200: json(comparisonSchema, "The comparison."), ...REFUSED },
    }),
    async (c) => {
      const { id } = c.req.valid("param");
      const stored = found(store.loadComparison(id), `comparison ${id}`);
      const [baseline, candidate] = [await sideOf(stored.baseline.runId), await sideOf(stored.candidate.runId)];
      const view = {
        ...{ comparison: comparisonView(stored), baseline: baseline.shown, candidate: candidate.shown },
        ...callPairsOf(stored, baseline.rows, candidate.rows),
        replyTimes: replyTimesOfBoth(stored, baseline.replies, candidate.replies),
      };
      return c.json({ ...summaryOf(stored), view }, 200);
    },
  );

  function endedRun(id: string) {
    const head = found(digests.head(id), `simulated run ${id}`);
    if (head.status !== "running") return head;
    throw refusal(409, { message: `Run ${id} is under way.`, hint: "Compare it when it has ended." });
  }

  api.openapi(
    createRoute({
      ...{ method: "post", path: "/comparisons", tags },
      summary: "Compare two runs and store the result, as `sidetone compare` does",
      request: { body: body(compareSchema) },
      responses: { 201: json(comparisonSummarySchema, "It is stored."), ...REFUSED },
    }),
    async (c) => {
      const { baselineRunId, candidateRunId, margin, hypothesis } = c.req.valid("json");
      const margins = margin === undefined ? undefined : marginsOf(margin);
      const calls = endedRun(baselineRunId).requested + endedRun(candidateRunId).requested;
      const comparison = await digests.chores.do(calls, "compare", baselineRunId, candidateRunId, margins);
      const stored = { id: newComparisonId(), madeAt: now().toISOString(), hypothesis, ...comparison };
      store.addComparison(stored);
      return c.json(summaryOf(stored), 201);
    },
  );
}

function summaryOf({ id, madeAt, verdict, baseline, candidate }: StoredComparison): ApiComparisonSummary {
  return { id, madeAt, verdict, baselineRunId: baseline.runId, candidateRunId: candidate.runId };
}
