import { eq, sql } from "drizzle-orm";
import type { Latest, LatestResult, LatestTally } from "../../rig/ports/latest.ts";
import type { Database } from "./database.ts";
import { runs } from "./schema.ts";
import { guarding } from "./store-error.ts";

const IS_ORDINARY = sql`origin = 'simulated' and json_extract(body, '$.sweep', '$.liveBaseline') = '[null,null]'`;

export function latest(db: Database, dataDir: string): Latest {
  const read = <T>(work: () => T) => guarding(dataDir, work);
  const packOf = (runId: string) =>
    db.select({ body: runs.body }).from(runs).where(eq(runs.id, runId)).get()?.body.pack;
  return {
    packs: () =>
      read(() =>
        db.all(sql`select pack as name, id as runId, max(started_at) as startedAt from runs
          where ${IS_ORDINARY} group by pack order by pack`),
      ),
    packOf: (runId) => read(() => packOf(runId)),
    results: (pack) => read(() => results(db, pack)),
    tallies: () =>
      read(() =>
        db.all<LatestTally>(sql`
          with last as materialized (
            select id, pack, agent_name, max(started_at) as started_at from runs
            where status = 'finished' and ${IS_ORDINARY} group by pack, agent_name
          ), apart as materialized (
            select last.id, value ->> 'id' as scenario
            from last cross join runs on runs.id = last.id, json_each(body, '$.pack.scenarios') where value ->> 'exploratory'
          )
          select pack, agent_name as agent, channel, started_at as startedAt, count(*) as planned,
            count(*) filter (where verdict = 'passed') as passed
          from last cross join calls c on c.run_id = last.id left join standings s on s.call_id = c.id
          where purpose is not 'confirm' and (last.id, scenario) not in (select * from apart)
          group by last.id, channel`),
      ),
  };
}

/** SQLite gives a bare column from the row that has the `max` or `min`. */
function results(db: Database, pack: string): LatestResult[] {
  const isResult = sql`exists (
    select 1 from standings s where s.call_id = c.id and (own.status = 'finished' or verdict in ('passed', 'failed')))`;
  return db
    .all<LatestResult & { rank: number }>(sql`
      with own as materialized (
        select id, agent_name, started_at, status from runs where pack = ${pack} and ${IS_ORDINARY}
      ), cells as materialized (
        select agent_name, scenario, channel, own.id as run_id, max(started_at) as started_at
        from own cross join calls c on c.run_id = own.id where ${isResult} group by agent_name, scenario, channel
      )
      select c.scenario, agent_name as agent, c.channel, own.id as runId, started_at as startedAt, count(*) as calls,
        count(*) filter (where verdict = 'passed') as passed, c.id as callId, verdict,
        min(case verdict when 'failed' then 0 when 'error' then 1 when 'inconclusive' then 2 else 3 end) as rank
      from own cross join calls c on c.run_id = own.id join standings on standings.call_id = c.id
      where own.id in (select run_id from cells) and ${isResult}
        and (own.id, c.scenario, c.channel) in (select run_id, scenario, channel from cells)
      group by own.id, c.scenario, c.channel order by agent_name, c.channel`)
    .map(({ rank, ...result }) => result);
}
