import { and, desc, eq, sql } from "drizzle-orm";
import type { CallBrief, Listening, OneCall } from "../../rig/ports/listening.ts";
import type { Database } from "./database.ts";
import { loadCalls } from "./queries.ts";
import { calls, comparisons, standings } from "./schema.ts";

export function listening(db: Database, dataDir: string, read: <T>(work: () => T) => T): Listening {
  return {
    loadCall: (callId) => read(() => loadCall(db, dataDir, callId)),
    briefs: (runId, scenario) => read(() => briefs(db, runId, scenario)),
    comparedWith: (runId) => read(() => comparedWith(db, runId)),
  };
}

function loadCall(db: Database, dataDir: string, callId: string): OneCall | undefined {
  const row = db.select({ runId: calls.runId }).from(calls).where(eq(calls.id, callId)).get();
  const result = row && loadCalls(db, dataDir, row.runId, eq(calls.id, callId));
  const call = result?.calls[0];
  return result && call && { run: result.run, call };
}

function briefs(db: Database, runId: string, only?: string): CallBrief[] {
  const { id, scenario, channel, style, line, repeat } = calls;
  const status = sql<CallBrief["status"]>`coalesce(${standings.verdict}, 'never-run')`;
  const critical = sql`coalesce(${standings.critical}, 0)`.mapWith(Boolean);
  return db
    .select({ id, scenario, channel, style, line, repeat, status, critical })
    .from(calls)
    .leftJoin(standings, eq(standings.callId, id))
    .where(and(eq(calls.runId, runId), only === undefined ? undefined : eq(scenario, only)))
    .orderBy(calls.position)
    .all();
}

function comparedWith(db: Database, runId: string) {
  const { baselineRunId: baseline, candidateRunId: candidate, madeAt } = comparisons;
  const newestAs = (side: typeof baseline | typeof candidate) =>
    db.select({ baseline, candidate }).from(comparisons).where(eq(side, runId)).orderBy(desc(madeAt)).get();
  return { baseline: newestAs(candidate)?.baseline, candidate: newestAs(baseline)?.candidate };
}
