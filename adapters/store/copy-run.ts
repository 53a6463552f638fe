import { and, eq, inArray, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { Database } from "./database.ts";
import { ASSESSMENT_NUMBER } from "./reviews.ts";
import * as tables from "./schema.ts";
import { prepareTriage } from "./triage.ts";

const { acceptances, assessments, attempts, calls, comparisons, dials, hearings, removals, reviews, runs, sightings } =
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
  for (const row of from.select().from(assessments).where(own(assessments)).orderBy(assessments.id).all()) {
    copyAssessment(from, to, row);
  }
  copyOpinions(from, to, runId);
}

type AssessmentRow = typeof assessments.$inferSelect;

/** With its hearing. It gives the id that it has in the other store. */
function copyAssessment(from: Database, to: Database, { id, ...row }: AssessmentRow): number {
  const [hearingId = 0] = from
    .select()
    .from(hearings)
    .where(eq(hearings.id, row.hearingId))
    .all()
    .map(({ id, ...hearing }) => Number(to.insert(hearings).values(hearing).run().lastInsertRowid));
  const added = Number(
    to
      .insert(assessments)
      .values({ ...row, hearingId })
      .run().lastInsertRowid,
  );
  prepareTriage(to.$client)(added);
  return added;
}

/** Each stays pinned to the assessment that its reviewer saw, which comes along if the other store lacks it. */
function copyReviews(from: Database, to: Database, runId: string): void {
  const rows = from
    .select({ review: reviews, seen: assessments, number: ASSESSMENT_NUMBER })
    .from(reviews)
    .innerJoin(assessments, eq(assessments.id, reviews.assessmentId))
    .where(inRun(from, reviews.callId, runId))
    .orderBy(sql`reviews.rowid`)
    .all();
  for (const { review, seen, number } of rows) {
    const same = to
      .select({ id: assessments.id })
      .from(assessments)
      .where(
        and(
          eq(assessments.callId, seen.callId),
          eq(assessments.attempt, seen.attempt),
          eq(assessments.body, seen.body),
        ),
      )
      .orderBy(sql`abs(${ASSESSMENT_NUMBER} - ${number})`)
      .get();
    const assessmentId = same?.id ?? copyAssessment(from, to, seen);
    to.insert(reviews)
      .values({ ...review, assessmentId })
      .onConflictDoNothing()
      .run();
  }
}

/** What has been said of a run since, as far as the other store lacks it. */
export function copyOpinions(from: Database, to: Database, runId: string): void {
  const accepted = eq(acceptances.runId, runId);
  for (const { id, ...row } of from.select().from(acceptances).where(accepted).orderBy(acceptances.id).all()) {
    const same = and(accepted, eq(acceptances.acceptedAt, row.acceptedAt));
    if (!to.select().from(acceptances).where(same).get()) to.insert(acceptances).values(row).run();
  }
  copyReviews(from, to, runId);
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
