import { and, eq, sql } from "drizzle-orm";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import type { PastCall, PastRun } from "../../rig/model/history.ts";
import type { Database } from "./database.ts";
import { assessments, attempts, runs } from "./schema.ts";

/** Enough of a cell's repeats to give its usual length. */
const MAX_REPEATS = 5;

export function history(db: Database, pack: string, agentName: string): PastRun[] {
  const latest = db.all<{ runId: string; assessmentId: number }>(sql`
    with own as materialized (
      select id, started_at, rowid as added from runs
      where pack = ${pack} and agent_name = ${agentName} and origin = 'simulated'
        and json_extract(body, '$.sweep') is null and json_extract(body, '$.liveBaseline') is null
    ), ranked as (
      select c.run_id, c.repeat, a.id, own.started_at, own.added,
        dense_rank() over (partition by scenario, channel, style, line order by started_at desc, added desc) as age,
        row_number() over (partition by c.run_id, scenario, channel, style, line order by a.verdict = 'passed') as worst
      from own join calls c on c.run_id = own.id
      join assessments a on a.id = (select id from assessments where call_id = c.id order by attempt desc, id desc limit 1)
      where a.verdict in ('passed', 'failed')
    )
    select run_id as runId, id as assessmentId from ranked
    where age = 1 and (worst = 1 or repeat <= ${MAX_REPEATS}) order by started_at desc, added desc, id`);
  return [...groupBy(latest, ({ runId }) => runId)].flatMap(([runId, own]) => {
    const row = db.select({ body: runs.body }).from(runs).where(eq(runs.id, runId)).get();
    if (!row) return [];
    const { id, startedAt, pack, agent, speech } = row.body;
    return { id, startedAt, pack, agent, speech, calls: own.flatMap(({ assessmentId }) => pastCall(db, assessmentId)) };
  });
}

function pastCall(db: Database, assessmentId: number): PastCall[] {
  return db
    .select({ log: attempts.body, assessment: assessments.body })
    .from(assessments)
    .innerJoin(attempts, and(eq(attempts.callId, assessments.callId), eq(attempts.attempt, assessments.attempt)))
    .where(eq(assessments.id, assessmentId))
    .all()
    .map(({ log: { job, startedAt, ending, pace, events }, assessment: { verdict, checks } }) => {
      const having = (...outcomes: string[]) =>
        checks.filter(({ outcome }) => outcomes.includes(outcome)).map(({ requirement }) => requirement);
      return {
        key: job.key,
        rung: job.channel.rung,
        failed: verdict === "failed",
        startedAt,
        heldMs: ending.reason === "completed" ? (pace?.heldMs ?? ending.atMs) : undefined,
        alone: pace?.alone ?? false,
        tools: distinct(events.flatMap((event) => ("tool" in event && event.tool) || [])),
        applied: having("passed", "failed"),
        idle: having("not-applicable"),
      };
    });
}
