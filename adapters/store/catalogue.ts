import { and, count, desc, eq, gte, or, type SQL, sql } from "drizzle-orm";
import type { CallLog } from "../../rig/model/call.ts";
import type { Catalogue } from "../../rig/ports/catalogue.ts";
import { newestComparison } from "./baselines.ts";
import type { Database } from "./database.ts";
import { acceptances, comparisons, revisions, runs, standings } from "./schema.ts";

export function catalogueOf(db: Database, read: <T>(work: () => T) => T): Catalogue {
  function heads(where?: SQL, origin: CallLog["origin"] = "simulated") {
    const { id, status, startedAt, pack, agentName, requested } = runs;
    const revision = sql<number>`coalesce(${revisions.revision}, 0)`;
    return db
      .select({ id, status, startedAt, pack, agent: agentName, requested, revision })
      .from(runs)
      .leftJoin(revisions, eq(revisions.runId, id))
      .where(and(eq(runs.origin, origin), where))
      .orderBy(desc(startedAt), desc(sql`${runs}.rowid`));
  }
  const { id, madeAt, verdict, baselineRunId, candidateRunId } = comparisons;
  return {
    runs: () => read(() => heads().all()),
    run: (runId, origin) => read(() => heads(eq(runs.id, runId), origin).get()),
    finishedCalls: (runId) =>
      read(() => db.select({ calls: count() }).from(standings).where(eq(standings.runId, runId)).get()?.calls ?? 0),
    accepted: () =>
      read(() => db.selectDistinct({ id: acceptances.runId }).from(acceptances).all()).map((run) => run.id),
    comparisons: ({ limit, offset }, runId) =>
      read(() => {
        const where = runId ? or(eq(baselineRunId, runId), eq(candidateRunId, runId)) : undefined;
        const items = db
          .select({ id, madeAt, verdict, baselineRunId, candidateRunId })
          .from(comparisons)
          .where(where)
          .orderBy(desc(madeAt), desc(sql`rowid`))
          .limit(limit)
          .offset(offset)
          .all();
        return { items, total: db.select({ total: count() }).from(comparisons).where(where).get()?.total ?? 0 };
      }),
    comparisonOf: (baseline, candidate, since = "") =>
      read(() =>
        newestComparison(db, and(eq(candidateRunId, candidate), eq(baselineRunId, baseline), gte(madeAt, since))),
      ),
  };
}
