import { and, eq, inArray } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Database } from "./database.ts";
import * as tables from "./schema.ts";

const { acceptances, assessments, attempts, calls, comparisons, dials, disputes, hearings, removals, runs, sightings } =
  tables;

const inRun = (db: Database, callId: SQLiteColumn, runId: string) =>
  inArray(callId, db.select({ id: calls.id }).from(calls).where(eq(calls.runId, runId)));

/** Every row of a run, from one store to another that lacks it. */
export function copyRun(from: Database, to: Database, runId: string): void {
  const own = ({ callId }: { callId: SQLiteColumn }) => inRun(from, callId, runId);
  for (const row of from.select().from(runs).where(eq(runs.id, runId)).all()) to.insert(runs).values(row).run();
  for (const table of [calls, sightings, tables.importedCalls]) {
    for (const row of from.select().from(table).where(eq(table.runId, runId)).all()) to.insert(table).values(row).run();
  }
  for (const table of [attempts, dials, removals, tables.importedFailures]) {
    for (const row of from.select().from(table).where(own(table)).all()) to.insert(table).values(row).run();
  }
  const hearingIds = new Map<number, number>();
  for (const { id, ...row } of from.select().from(hearings).where(own(hearings)).orderBy(hearings.id).all()) {
    hearingIds.set(id, Number(to.insert(hearings).values(row).run().lastInsertRowid));
  }
  for (const { id, ...row } of from.select().from(assessments).where(own(assessments)).orderBy(assessments.id).all()) {
    to.insert(assessments)
      .values({ ...row, hearingId: hearingIds.get(row.hearingId) ?? 0 })
      .run();
  }
  copyOpinions(from, to, runId);
}

/** What has been said of a run since, as far as the other store lacks it. */
export function copyOpinions(from: Database, to: Database, runId: string): void {
  const accepted = eq(acceptances.runId, runId);
  for (const { id, ...row } of from.select().from(acceptances).where(accepted).orderBy(acceptances.id).all()) {
    const same = and(accepted, eq(acceptances.acceptedAt, row.acceptedAt));
    if (!to.select().from(acceptances).where(same).get()) to.insert(acceptances).values(row).run();
  }
  for (const { id, ...row } of from
    .select()
    .from(disputes)
    .where(inRun(from, disputes.callId, runId))
    .all()) {
    const same = and(eq(disputes.callId, row.callId), eq(disputes.raisedAt, row.raisedAt), eq(disputes.note, row.note));
    if (!to.select().from(disputes).where(same).get()) to.insert(disputes).values(row).run();
  }
  for (const row of from.select().from(comparisons).where(eq(comparisons.candidateRunId, runId)).all()) {
    to.insert(comparisons).values(row).onConflictDoNothing().run();
  }
}

/** Equal for two copies of a run, unless one of them has since been resumed. */
export function progressOf(db: Database, runId: string): string | undefined {
  const run = db.select({ status: runs.status, endedAt: runs.endedAt }).from(runs).where(eq(runs.id, runId)).get();
  const { callId, attempt } = attempts;
  const made = db
    .select({ callId, attempt })
    .from(attempts)
    .where(inRun(db, callId, runId))
    .orderBy(callId, attempt);
  return run && JSON.stringify([run, made.all()]);
}
