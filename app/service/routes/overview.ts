import { createRoute } from "@hono/zod-openapi";
import { type ApiOverview, overviewQuerySchema, overviewSchema } from "../../../reports/api/overview.ts";
import { withDisputes } from "../../../reports/views/disputed-problems.ts";
import { type Api, found, json, REFUSED } from "../api.ts";
import type { ServiceContext } from "../context.ts";
import { overviewFor, subjectsIn } from "../digests/overview.ts";

export function overviewRoutes(api: Api, context: ServiceContext): void {
  const disputesIn = (runId: string) =>
    context.store.reviews
      .list({ runId, kind: "dispute" }, { limit: Number.MAX_SAFE_INTEGER, offset: 0 })
      .items.filter(({ isCurrent }) => isCurrent);
  api.openapi(
    createRoute({
      method: "get",
      path: "/overview",
      summary: "Where one pack and agent stand: by default, those that were run last",
      tags: ["Runs"],
      request: { query: overviewQuerySchema },
      responses: { 200: json(overviewSchema, "The overview."), ...REFUSED },
    }),
    async (c) => {
      const wanted = c.req.valid("query");
      const groups = subjectsIn(context.digests.heads());
      const subjects = groups.map(([{ pack, agent }]) => ({ pack, agent }));
      const index = subjects.findIndex(
        ({ pack, agent }) => pack === (wanted.pack ?? pack) && agent === (wanted.agent ?? agent),
      );
      const heads = groups[index];
      if (wanted.pack || wanted.agent)
        found(heads, `run of ${[wanted.pack, wanted.agent].filter(Boolean).join(" on ")}`);
      const kept = heads && (await overviewFor(heads, context));
      const view = kept && withDisputes(kept, disputesIn, context.now());
      const problems = view?.problems ?? [];
      const overview: ApiOverview = {
        subjects,
        subject: subjects[index] ?? null,
        latestRunId: view?.latest.id ?? null,
        baselineRunId: view?.baseline?.id ?? null,
        runningRunIds: heads?.filter(({ status }) => status === "running").map(({ id }) => id) ?? [],
        change: view?.comparison?.verdict ?? null,
        problems: problems.map(({ title, critical, isNew, example: { callId } }) => ({
          title,
          critical,
          isNew,
          callId,
        })),
        view,
      };
      return c.json(overview, 200);
    },
  );
}
