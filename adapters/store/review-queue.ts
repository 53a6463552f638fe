import { and, desc, eq, type SQL, sql } from "drizzle-orm";
import type { CallLog } from "../../rig/model/call.ts";
import { distinct, sum } from "../../rig/model/collections.ts";
import type { Paging } from "../../rig/model/paging.ts";
import { QUEUE_REASONS, type QueueReason } from "../../rig/model/review.ts";
import type { QueueChoices, QueueFilter, QueuePage } from "../../rig/ports/reviews.ts";
import type { Database } from "./database.ts";
import { newFailures } from "./new-failures.ts";
import { assessments, calls, runs, standings, triage } from "./schema.ts";
import { untilRunsChange } from "./until-changed.ts";

const { scenario, channel, style, line, repeat } = calls;
export const CALL_KEY = { scenario, channel, style, line, repeat };
/** Of the row of `calls` in the outer query. Reading the column itself would mean reading past the run's body. */
export const ORIGIN = sql<CallLog["origin"]>`
  case when calls.run_id in (select id from runs where origin = 'imported') then 'imported'
    when calls.run_id in (select id from runs where origin = 'replayed') then 'replayed' else 'simulated' end`;

/** The newest runs, which are offered as filters along with their requirements and channels. */
const MAX_RUN_CHOICES = 100;

const freshFailures = untilRunsChange(newFailures);

/** `s` is a call's standing and `t` its triage. */
function matching({ why, runId, requirement, channel, origin, reviewed = false }: QueueFilter): SQL {
  const isReviewed = sql`s.assessment_id in (select assessment_id from reviews)`;
  // Naming `t` makes SQLite wait for the join, so that it looks up only queued calls and not every stored one.
  const ifQueued = (lookUp: SQL) => (reviewed ? lookUp : sql`iif(t.why is null, false, ${lookUp})`);
  const tests = [
    reviewed ? isReviewed : sql`not ${isReviewed}`,
    why && sql`t.why = ${why}`,
    runId && sql`s.run_id = ${runId}`,
    origin && sql`s.run_id in (select id from runs where origin = ${origin})`,
    channel && ifQueued(sql`(select channel from calls where id = s.call_id) = ${channel}`),
    requirement &&
      ifQueued(sql`exists (select 1 from check_outcomes where assessment_id = s.assessment_id
        and requirement = ${requirement} and outcome in ('failed', 'inconclusive', s.verdict))`),
  ];
  return sql`standings s ${sql.raw(reviewed ? "left" : "cross")} join triage t on t.assessment_id = s.assessment_id
    where ${and(...tests.map((test) => test || undefined))}`;
}

export function queueSize(db: Database, filter: QueueFilter): number {
  return db.get<{ size: number }>(sql`select count(*) as size from ${matching(filter)}`).size;
}

export function queuePage(db: Database, filter: QueueFilter, paging: Paging, after?: string): QueuePage {
  const fresh = freshFailures(db);
  const { ids, groups } = search(db, filter, fresh, paging, after);
  const having = (why?: QueueReason) => sum(groups, ([own, calls]) => (!why || own === why ? calls : 0));
  return {
    items: ids.flatMap((callId) => entryOf(db, callId).map((entry) => ({ ...entry, isNew: fresh.includes(callId) }))),
    total: having(filter.why),
    counts: Object.fromEntries(QUEUE_REASONS.map((why) => [why, having(why)])) as QueuePage["counts"],
  };
}

/** The page and the counts come from one statement, since applying the filters is most of the cost. */
function search(db: Database, filter: QueueFilter, fresh: string[], { limit, offset }: Paging, after?: string) {
  const columns = sql`s.call_id, s.run_id, s.critical, s.assessment_id, t.why`;
  // By day and not by run, or one run's sampled passes would bury the failures of the run just before it.
  const place = sql`not critical, call_id not in fresh, (select age from ages where id = run_id),
    case why when 'failed' then 0 when 'inconclusive' then 1 when 'doubtful' then 2 else 3 end, assessment_id`;
  const isBehind = sql`(${place}) < (select ${place} from standings left join triage using (assessment_id)
    where call_id = ${after ?? null})`;
  const { ids, groups } = db.get<{ ids: string; groups: string }>(sql`
    with fresh as materialized (select value from json_each(${JSON.stringify(fresh)})),
    ages as materialized (select id, dense_rank() over (order by date(started_at) desc) as age from runs),
    found as materialized (
      select ${columns} from ${matching({ ...filter, why: undefined })} and s.call_id is not ${after ?? null}
    ),
    page as (
      select call_id from found where ${filter.why ? sql`why = ${filter.why}` : sql`true`}
      order by ${after ? sql`${isBehind},` : sql``} ${place} limit ${limit} offset ${offset}
    )
    select (select json_group_array(call_id) from page) as ids,
      (select json_group_array(json_array(why, n)) from (select why, count(*) as n from found group by 1)) as groups`);
  return { ids: JSON.parse(ids) as string[], groups: JSON.parse(groups) as [QueueReason | null, number][] };
}

function entryOf(db: Database, callId: string) {
  const { runId, verdict, critical } = standings;
  return db
    .select({
      ...{ callId: calls.id, runId, runStartedAt: runs.startedAt, origin: ORIGIN, key: CALL_KEY },
      ...{ verdict, critical, assessment: assessments.body },
      ...{ why: triage.why, doubt: triage.doubt, doubtedTurn: triage.turn },
    })
    .from(standings)
    .innerJoin(calls, eq(calls.id, standings.callId))
    .innerJoin(runs, eq(runs.id, runId))
    .innerJoin(assessments, eq(assessments.id, standings.assessmentId))
    .leftJoin(triage, eq(triage.assessmentId, standings.assessmentId))
    .where(eq(standings.callId, callId))
    .all();
}

export const queueChoices = untilRunsChange((db): QueueChoices => {
  const newest = db
    .select({ id: runs.id, pack: runs.pack, channels: runs.channels })
    .from(runs)
    .orderBy(desc(runs.startedAt))
    .limit(MAX_RUN_CHOICES)
    .all();
  const requirements = db.values<[string]>(sql`
    select distinct o.requirement from standings s cross join check_outcomes o using (assessment_id)
    where s.run_id in ${newest.map(({ id }) => id)} and s.verdict in ('failed', 'inconclusive')
      and o.outcome in ('failed', 'inconclusive') order by 1`);
  return {
    runs: newest.map(({ id, pack }) => ({ id, pack })),
    requirements: requirements.flat(),
    channels: distinct(newest.flatMap(({ channels }) => channels)).sort(),
  };
});
