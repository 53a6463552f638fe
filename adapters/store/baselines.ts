import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import type { StoredComparison } from "../../rig/model/comparison.ts";
import type { Acceptance } from "../../rig/ports/store.ts";
import type { Database } from "./database.ts";
import { acceptances, comparisons, runs } from "./schema.ts";

export function baselineOf(db: Database, pack: string, agentName?: string): Acceptance | undefined {
  const { runId, acceptedAt, note } = acceptances;
  const row = db
    .select({ runId, acceptedAt, note })
    .from(acceptances)
    .innerJoin(runs, eq(runs.id, runId))
    .where(and(eq(runs.pack, pack), agentName === undefined ? undefined : eq(runs.agentName, agentName)))
    .orderBy(desc(acceptedAt), desc(acceptances.id))
    .get();
  return row && { ...row, note: row.note ?? undefined };
}

/** Now or ever. */
export function wasAccepted(db: Database, runId: string): boolean {
  return db.select({ id: acceptances.id }).from(acceptances).where(eq(acceptances.runId, runId)).get() !== undefined;
}

/** The baseline of each pack and agent. */
export function baselineRunIds(db: Database): string[] {
  return db
    .selectDistinct({ pack: runs.pack, agentName: runs.agentName })
    .from(acceptances)
    .innerJoin(runs, eq(runs.id, acceptances.runId))
    .all()
    .flatMap(({ pack, agentName }) => baselineOf(db, pack, agentName)?.runId ?? []);
}

export function insertComparison(db: Database, body: StoredComparison): void {
  const { id, madeAt, verdict, baseline, candidate } = body;
  db.insert(comparisons)
    .values({ id, madeAt, verdict, baselineRunId: baseline.runId, candidateRunId: candidate.runId, body })
    .run();
}

export function newestComparison(db: Database, where: SQL | undefined): StoredComparison | undefined {
  return db.select().from(comparisons).where(where).orderBy(desc(comparisons.madeAt), desc(sql`rowid`)).limit(1).get()
    ?.body;
}
