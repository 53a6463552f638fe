import { join } from "node:path";
import { and, between, count, desc, eq, gte, isNull, lt, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { SQLiteColumn } from "drizzle-orm/sqlite-core";
import type { CallVerdict } from "../../rig/model/assessment.ts";
import type { CallLog } from "../../rig/model/call.ts";
import { groupBy, sum } from "../../rig/model/collections.ts";
import type { Pack } from "../../rig/model/pack.ts";
import type { Attempt, CallResult, Interruption, Launch, RunResult } from "../../rig/model/run.ts";
import { lastAmendedAt, wasCutShort } from "../../rig/model/run-verdict.ts";
import type { Found, Launched, RunListing } from "../../rig/ports/store.ts";
import { pcapPath, stemOf } from "./audio-files.ts";
import { baselineOf, newestComparison, wasAccepted } from "./baselines.ts";
import type { Database } from "./database.ts";
import { ASSESSMENT_NUMBER, reviewsOf } from "./reviews.ts";
import { assessments, attempts, calls, comparisons, dials, hearings, removals, runs } from "./schema.ts";
import { sharing } from "./sharing.ts";

const MAX_FOUND = 10;
/** Calls that are read at once, so that a large run is never in memory as text. */
const PAGE_CALLS = 100;

export function loadRun(db: Database, dataDir: string, runId: string): RunResult | undefined {
  const result = loadCalls(db, dataDir, runId, eq(calls.runId, runId));
  if (!result) return undefined;
  const isCurrent = gte(comparisons.madeAt, lastAmendedAt(result.run) ?? "");
  const comparison = newestComparison(db, and(eq(comparisons.candidateRunId, runId), isCurrent));
  return { ...(comparison && { comparison }), ...result };
}

/** A run as if it had requested only `which` of its calls. */
export function loadCalls(db: Database, dataDir: string, runId: string, which: SQL): RunResult | undefined {
  const row = db.select().from(runs).where(eq(runs.id, runId)).get();
  if (!row) return undefined;
  const rows = db.select().from(calls).where(which).orderBy(calls.position).all();
  const requested = rows.map(({ id, scenario, channel, style, line, repeat, purpose }) => {
    return { id, key: { scenario, channel, style, line, repeat }, ...(purpose && { purpose }) };
  });
  const pages = rows.flatMap(({ position }, index) =>
    index % PAGE_CALLS === 0
      ? between(calls.position, position, rows[index + PAGE_CALLS - 1]?.position ?? Number.MAX_SAFE_INTEGER)
      : [],
  );
  const byCall = attemptsByCall(db, dataDir, runId, which, pages);
  const unstored = groupBy(unstoredDials(db, which), ({ callId }) => callId);
  return {
    run: { ...row.body, status: row.status, ...(row.endedAt ? { endedAt: row.endedAt } : {}), requested },
    calls: requested.map((call) => ({ ...call, ...history(byCall.get(call.id), unstored.get(call.id)) })),
  };
}

function history(stored: Attempt[] = [], unstored: Interruption[] = []): Omit<CallResult, "id" | "key"> {
  const hungUp = stored.slice(0, -1).filter(wasCutShort);
  const interruptions = [
    ...unstored.map(({ attempt, startedAt }) => ({ attempt, startedAt })),
    ...hungUp.map((kept) => ({ attempt: kept.log.attempt, startedAt: kept.log.startedAt, kept })),
  ].sort((a, b) => a.attempt - b.attempt);
  return {
    attempts: stored.filter((each) => !hungUp.includes(each)),
    ...(interruptions.length > 0 && { interruptions }),
  };
}

/** Joins a table that has a row for some attempts. */
export function ofAttempt(table: typeof dials | typeof removals) {
  return and(eq(table.callId, attempts.callId), eq(table.attempt, attempts.attempt));
}

function unstoredDials(db: Database, which: SQL) {
  return db
    .select({ callId: dials.callId, attempt: dials.attempt, startedAt: dials.startedAt })
    .from(calls)
    .innerJoin(dials, eq(dials.callId, calls.id))
    .leftJoin(attempts, ofAttempt(dials))
    .where(and(which, isNull(attempts.callId)))
    .all();
}

export function launched(db: Database, pack: string, agentName: string): Launched[] {
  const { id, status, startedAt, endedAt } = runs;
  return db
    .select({ id, status, startedAt, endedAt, launch: sql<string | null>`json_extract(${runs.body}, '$.launch')` })
    .from(runs)
    .where(and(eq(runs.pack, pack), eq(runs.agentName, agentName)))
    .orderBy(desc(startedAt), desc(sql`rowid`))
    .all()
    .flatMap(({ launch, endedAt, ...run }) => {
      if (!launch) return [];
      const facts = { endedAt: endedAt ?? undefined, wasAccepted: wasAccepted(db, run.id) };
      return { ...run, ...facts, launch: JSON.parse(launch) as Launch };
    });
}

function attemptRows(db: Database, which: SQL | undefined) {
  const newest = sql`(select max(id) from assessments a where a.call_id = ${attempts.callId} and a.attempt = ${attempts.attempt})`;
  return db
    .select({
      attempt: attempts,
      hearing: hearings.body,
      assessment: assessments.body,
      number: ASSESSMENT_NUMBER,
      removal: removals,
    })
    .from(calls)
    .innerJoin(attempts, eq(attempts.callId, calls.id))
    .innerJoin(assessments, eq(assessments.id, newest))
    .innerJoin(hearings, eq(hearings.id, assessments.hearingId))
    .leftJoin(removals, ofAttempt(removals))
    .where(which)
    .orderBy(calls.position, attempts.attempt)
    .all();
}

/** Each shares what it can with the last of its scenario and channel. */
function* sharedRows(db: Database, which: SQL, pages: SQL[]) {
  const latest = new Map<string, unknown>();
  for (const page of pages) {
    for (const row of attemptRows(db, and(which, page))) {
      const { scenario, channel } = row.attempt.body.job.key;
      const shared = sharing(row, latest.get(`${scenario} ${channel}`));
      latest.set(`${scenario} ${channel}`, shared);
      yield shared;
    }
  }
}

function attemptsByCall(
  db: Database,
  dataDir: string,
  runId: string,
  which: SQL,
  pages: SQL[],
): Map<string, Attempt[]> {
  const byCall = new Map<string, Attempt[]>();
  const reviewsByCall = groupBy(reviewsOf(db, which), ({ callId }) => callId);
  for (const { attempt, hearing, assessment, number, removal } of sharedRows(db, which, pages)) {
    const { callId, body, recording, sent } = attempt;
    const audio = recording && { recording: join(dataDir, recording), ...(sent ? { sent: join(dataDir, sent) } : {}) };
    const pcap = body.network && join(dataDir, pcapPath(stemOf(runId, callId, attempt.attempt)));
    const files = removal
      ? { removal: { by: removal.by, at: removal.at } }
      : { ...(audio ? { audio } : {}), ...(pcap ? { pcap } : {}) };
    const reviews = reviewsByCall.get(callId)?.filter((review) => review.attempt === attempt.attempt);
    const since = { ...(number > 1 && { assessmentNumber: number }), ...(reviews?.length ? { reviews } : {}) };
    byCall.set(callId, [...(byCall.get(callId) ?? []), { log: body, hearing, assessment, ...files, ...since }]);
  }
  return byCall;
}

/** An attempt's newest hearing and assessment. */
export function assessedOf(db: Database, callId: string, attempt: number) {
  const [row] = attemptRows(db, and(eq(calls.id, callId), eq(attempts.attempt, attempt)));
  return row && { hearing: row.hearing, assessment: row.assessment };
}

export function listRuns(db: Database, limit: number, origin?: CallLog["origin"]): RunListing[] {
  const { id, startedAt, status, pack, channels, body } = runs;
  const agent = { name: runs.agentName, version: runs.agentVersion, local: runs.local };
  return (
    db
      .select({ id, startedAt, status, pack, agent, channels, body })
      .from(runs)
      .where(origin && eq(runs.origin, origin))
      // Of the runs that start together, the candidate is the latest.
      .orderBy(desc(runs.startedAt), sql`json_extract(${body}, '$.liveBaseline')`, desc(sql`rowid`))
      .limit(limit)
      .all()
      .map(({ body, ...listing }) => ({
        ...listing,
        ...(body.kind && { kind: body.kind }),
        ...(body.origin && { origin: body.origin }),
        ...(body.replay && { replayedTurns: replayedTurnsOf(db, listing.id) }),
        ...(body.liveBaseline && { liveBaseline: true }),
        ...countCalls(db, listing.id, body.pack),
        isBaseline: baselineOf(db, listing.pack, listing.agent.name)?.runId === listing.id,
      }))
  );
}

function replayedTurnsOf(db: Database, runId: string): number {
  return db.get<{ turns: number }>(sql`
    select count(*) as turns from standings s join assessments a on a.id = s.assessment_id, json_each(a.body, '$.replay')
    where s.run_id = ${runId} and value ->> 'outcome' != 'skipped'`).turns;
}

function countCalls(
  db: Database,
  runId: string,
  pack: Pack,
): Pick<RunListing, "requested" | "exploratory" | "verdicts"> {
  const newest = sql<CallVerdict | null>`(select verdict from assessments where call_id = calls.id order by attempt desc, id desc limit 1)`;
  const rows = db
    .select({ scenario: calls.scenario, verdict: newest.as("newest"), calls: count() })
    .from(calls)
    .where(eq(calls.runId, runId))
    .groupBy(calls.scenario, sql`newest`)
    .all();
  const verdicts = { passed: 0, failed: 0, inconclusive: 0, error: 0 };
  const apart = new Set(pack.scenarios.filter((each) => each.exploratory).map(({ id }) => id));
  const gating = rows.filter(({ scenario }) => !apart.has(scenario));
  for (const row of gating) if (row.verdict) verdicts[row.verdict] += row.calls;
  const requested = sum(gating, (row) => row.calls);
  const exploratory = sum(rows, (row) => row.calls) - requested;
  return { requested, verdicts, ...(exploratory > 0 && { exploratory }) };
}

export function find(db: Database, prefix: string): Found[] {
  // A range uses the index, and gives `%` and `_` no meaning.
  const begins = (id: SQLiteColumn) => and(gte(id, prefix), lt(id, `${prefix}\u{10ffff}`));
  return [
    ...db.select({ runId: runs.id }).from(runs).where(begins(runs.id)).orderBy(desc(runs.id)).limit(MAX_FOUND).all(),
    ...db.select({ runId: calls.runId, callId: calls.id }).from(calls).where(begins(calls.id)).limit(MAX_FOUND).all(),
    ...db
      .select({ runId: comparisons.candidateRunId, comparisonId: comparisons.id })
      .from(comparisons)
      .where(begins(comparisons.id))
      .limit(MAX_FOUND)
      .all(),
  ];
}

export function simulatedRunsOf(agentName: string | Placeholder, agentVersion: string | Placeholder) {
  return and(eq(runs.agentName, agentName), eq(runs.agentVersion, agentVersion), eq(runs.origin, "simulated"));
}

export function worldReached(db: Database, agentName: string, agentVersion: string): boolean {
  const reached = db
    .select({ id: calls.id })
    .from(runs)
    .innerJoin(calls, eq(calls.runId, runs.id))
    .innerJoin(attempts, eq(attempts.callId, calls.id))
    .where(and(simulatedRunsOf(agentName, agentVersion), eq(attempts.reachedWorld, true)))
    .limit(1)
    .get();
  return reached !== undefined;
}
