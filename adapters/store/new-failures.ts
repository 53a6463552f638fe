import { sql } from "drizzle-orm";
import { groupBy } from "../../rig/model/collections.ts";
import { baselineOf } from "./baselines.ts";
import type { Database } from "./database.ts";

/**
 * The failed calls of each pack and agent's latest run that fail in a way which its baseline, or else the run before
 * it, did not show when it held that scenario on that channel.
 */
export function newFailures(db: Database): string[] {
  const all = db.all<{ id: string; pack: string; agent: string }>(sql`
    select id, pack, agent_name as agent from runs
    where id in (select id from runs where origin = 'simulated') order by started_at desc, rowid desc`);
  const isOrdinary = ({ id }: { id: string }) =>
    db.get(sql`select 1 from runs where id = ${id} and body ->> 'liveBaseline' is null and body ->> 'sweep' is null`);
  return [...groupBy(all, ({ pack, agent }) => JSON.stringify([pack, agent])).values()].flatMap((own) => {
    const latest = own.find(isOrdinary);
    if (!latest) return [];
    const before =
      baselineOf(db, latest.pack, latest.agent)?.runId ?? own.slice(own.indexOf(latest) + 1).find(isOrdinary)?.id;
    if (!before) return [];
    const earlier = resultsOf(db, before);
    const held = new Set(earlier.map(({ place }) => place));
    const known = new Set(earlier.flatMap(({ place, fault }) => (fault === null ? [] : place + fault)));
    return resultsOf(db, latest.id).flatMap(({ callId, place, fault }) =>
      fault !== null && held.has(place) && !known.has(place + fault) ? callId : [],
    );
  });
}

/** A row for each pass, and for each failed requirement of a failed call. The fault is empty where only its ending failed. */
function resultsOf(db: Database, runId: string) {
  return db.all<{ callId: string; place: string; fault: string | null }>(sql`
    select s.call_id as callId, json_array(c.scenario, c.channel) as place,
      iif(s.verdict = 'failed', coalesce(o.requirement, ''), null) as fault
    from standings s cross join calls c on c.id = s.call_id
    left join check_outcomes o on o.assessment_id = iif(s.verdict = 'failed', s.assessment_id, null)
      and o.outcome = 'failed' and not o.feedback
    where s.run_id = ${runId} and s.verdict in ('passed', 'failed')`);
}
