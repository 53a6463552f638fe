import { and, count, desc, eq, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { CallLog } from "../../rig/model/call.ts";
import { groupBy } from "../../rig/model/collections.ts";
import { RigError } from "../../rig/model/errors.ts";
import type { Paging } from "../../rig/model/paging.ts";
import type { DisputeState, Review } from "../../rig/model/review.ts";
import type { NewReview, ReviewFilter, Reviews, Seen } from "../../rig/ports/reviews.ts";
import type { Reviewed, ReviewedCheck } from "../../rig/review/agreement.ts";
import type { Database } from "./database.ts";
import { CALL_KEY, ORIGIN, queueChoices, queuePage, queueSize } from "./review-queue.ts";
import { assessments, calls, reviews, runs, standings } from "./schema.ts";

type Transaction = <T>(work: () => T) => T;

/** Of the row of `reviews` in the outer query. */
const STATE = sql<DisputeState | null>`case when reviews.kind = 'dispute' then coalesce(
  (select iif(r.kind = 'uphold', 'upheld', 'rejected') from reviews r
    where r.dispute_id = reviews.id order by r.made_at desc, r.rowid desc limit 1),
  (select 'withdrawn' from reviews r indexed by reviews_by_assessment
    where r.assessment_id = reviews.assessment_id and r.kind = 'agree' and r.requirement is reviews.requirement
      and r.reviewer = reviews.reviewer collate nocase and (r.made_at, r.rowid) > (reviews.made_at, reviews.rowid)),
  'open') end`;

/** Of the row of `assessments` in the outer query: its place among its attempt's, from 1. Row ids differ between stores. */
export const ASSESSMENT_NUMBER = sql<number>`(select count(*) from assessments a
  where a.call_id = assessments.call_id and a.attempt = assessments.attempt and a.id <= assessments.id)`;

const { id, kind, reviewer, at, callId, requirement, turn, disputeId, note } = reviews;
const REVIEW = {
  ...{ id, kind, reviewer, at, callId, attempt: assessments.attempt, assessment: ASSESSMENT_NUMBER },
  ...{ requirement, turn, disputeId, note, state: STATE },
};
const ADDED = sql`reviews.rowid`;
const ofReview = eq(assessments.id, reviews.assessmentId);
const given = (column: SQLiteColumn, value: string | number | undefined) =>
  value === undefined ? undefined : eq(column, value);

export function reviewsIn(db: Database, read: Transaction, write: Transaction): Reviews {
  return {
    add: (review) => write(() => add(db, review)),
    assessment: (...which) => read(() => seen(db, ...which)),
    list: (filter, paging) => read(() => list(db, filter, paging)),
    queue: (...asked) => read(() => queuePage(db, ...asked)),
    choices: () => read(() => queueChoices(db)),
    count: (filter) => read(() => queueSize(db, filter)),
    reviewed: (origin) => read(() => reviewed(db, origin)),
  };
}

/** Oldest first. `which` may name the columns of `calls`. */
export function reviewsOf(db: Database, which: SQL): Review[] {
  return db
    .select(REVIEW)
    .from(calls)
    .innerJoin(reviews, eq(callId, calls.id))
    .innerJoin(assessments, ofReview)
    .where(which)
    .orderBy(at, ADDED)
    .all();
}

function assessmentRow(db: Database, callId: string, attempt?: number, number?: number) {
  const { id, body } = assessments;
  return db
    .select({ id, attempt: assessments.attempt, number: ASSESSMENT_NUMBER, body, origin: ORIGIN })
    .from(assessments)
    .innerJoin(calls, eq(calls.id, assessments.callId))
    .where(and(eq(assessments.callId, callId), given(assessments.attempt, attempt)))
    .orderBy(desc(assessments.attempt), desc(assessments.id))
    .all()
    .find((row) => number === undefined || row.number === number);
}

function seen(db: Database, callId: string, attempt?: number, number?: number): Seen | undefined {
  const row = assessmentRow(db, callId, attempt, number);
  return row && { ...row, reviews: reviewsOf(db, eq(reviews.assessmentId, row.id)) };
}

function add(db: Database, { attempt, assessment, ...review }: NewReview): void {
  const row = assessmentRow(db, review.callId, attempt, assessment);
  if (!row) throw new RigError({ code: "store", message: `Call ${review.callId} has no such assessment.` });
  db.insert(reviews)
    .values({ ...review, assessmentId: row.id })
    .run();
}

function matching(filter: ReviewFilter): SQL | undefined {
  return and(
    ...[given(id, filter.id), given(callId, filter.callId), given(kind, filter.kind)],
    given(requirement, filter.requirement),
    filter.runId === undefined ? undefined : sql`${callId} in (select id from calls where run_id = ${filter.runId})`,
    filter.state && sql`${STATE} = ${filter.state}`,
  );
}

function total(db: Database, filter: ReviewFilter): number {
  return db.select({ total: count() }).from(reviews).where(matching(filter)).get()?.total ?? 0;
}

function list(db: Database, filter: ReviewFilter, { limit, offset }: Paging) {
  const newest = [desc(at), desc(ADDED)];
  // The page is chosen first, so that no other review's assessment is read.
  const page = db
    .select({ id })
    .from(reviews)
    .where(matching(filter))
    .orderBy(...newest)
    .limit(limit)
    .offset(offset);
  const isCurrent = sql`${standings.assessmentId} = ${reviews.assessmentId}`.mapWith(Boolean);
  const items = db
    .select({ ...REVIEW, runId: calls.runId, origin: ORIGIN, key: CALL_KEY, seen: assessments.body, isCurrent })
    .from(reviews)
    .innerJoin(assessments, ofReview)
    .innerJoin(calls, eq(calls.id, callId))
    .innerJoin(standings, eq(standings.callId, callId))
    .where(sql`${id} in ${page}`)
    .orderBy(...newest)
    .all();
  return { items, total: total(db, filter) };
}

function reviewed(db: Database, origin: CallLog["origin"]): Reviewed[] {
  // Only a dispute makes the ending matter, and it costs a parse.
  const endingFailed = sql`${kind} = 'dispute' and ${assessments.body} ->> '$.ending.outcome' is 'failed'`;
  const rows = db
    .select({
      ...{ assessmentId: assessments.id, callId, pack: runs.pack, verdict: assessments.verdict },
      ...{ kind, requirement, turn, attempt: assessments.attempt, state: STATE },
      endingFailed: sql`case when ${endingFailed} then 1 else 0 end`.mapWith(Boolean),
    })
    .from(reviews)
    .crossJoin(assessments)
    .crossJoin(calls)
    .crossJoin(runs)
    .where(
      and(
        ofReview,
        eq(calls.id, callId),
        eq(runs.id, calls.runId),
        sql`${runs.id} in (select id from runs where origin = ${origin})`,
      ),
    )
    .all();
  const checksOf = checksReader(db);
  return [...groupBy(rows, (row) => row.assessmentId)].map(([assessmentId, own]) => ({
    ...{ callId: own[0].callId, pack: own[0].pack, verdict: own[0].verdict, reviews: own },
    endingFailed: own.some((row) => row.endingFailed),
    checks: checksOf(assessmentId),
  }));
}

/** Most assessments have the same outcomes as many others, so each set of them is parsed once. */
function checksReader(db: Database): (assessmentId: number) => ReviewedCheck[] {
  const read = db.$client
    .prepare<[number], string>(`select json_group_array(json_array(requirement, outcome, judged, feedback))
      from check_outcomes where assessment_id = ?`)
    .pluck();
  const parse = (text: string) =>
    (JSON.parse(text) as [string, ReviewedCheck["outcome"], number, number][]).map(
      ([requirement, outcome, judged, feedback]) => ({ requirement, outcome, judged: !!judged, feedback: !!feedback }),
    );
  const parsed = new Map<string, ReviewedCheck[]>();
  return (assessmentId) => {
    const text = read.get(assessmentId) ?? "[]";
    const checks = parsed.get(text) ?? parse(text);
    parsed.set(text, checks);
    return checks;
  };
}
