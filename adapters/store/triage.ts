// What puts a call in the review queue is worked out once, as its assessment is stored, since it takes reading words.
import type Sqlite from "better-sqlite3";
import type { CallVerdict } from "../../rig/model/assessment.ts";
import { PASSED_ALL_SHOWN } from "../../rig/model/imported.ts";
import { triage } from "../../rig/review/triage.ts";

/** Lets SQL call `triage`, so that a migration can do for stored calls what `prepareTriage` does for a new one. */
export function defineTriage(sqlite: Sqlite.Database): void {
  sqlite.function("triage_of", (callId: string, verdict: CallVerdict, hearing: string, language: string | null) =>
    JSON.stringify(triage(callId, verdict, JSON.parse(hearing), language ? JSON.parse(language) : undefined) ?? {}),
  );
}

/** A replayed call is never queued: that it differs is no verdict on the agent. */
export function prepareTriage(sqlite: Sqlite.Database): (assessmentId: number) => void {
  // Nobody can hear what such a call leaves open, so it is queued only as a pass would be.
  const verdict = "iif(a.verdict = 'inconclusive' and a.body ->> 'reason' = ?, 'passed', a.verdict)";
  const statement = sqlite.prepare(`
    with found as materialized (
      select a.id, triage_of(a.call_id, ${verdict}, h.body, t.body -> '$.job.language') as it
      from assessments a join hearings h on h.id = a.hearing_id
      join attempts t on t.call_id = a.call_id and t.attempt = a.attempt
      where a.id = ? and a.body -> 'replay' is null
    )
    insert into triage (assessment_id, why, doubt, turn)
    select id, it ->> 'why', it ->> 'doubt', it ->> 'turn' from found where it ->> 'why' is not null`);
  return (assessmentId) => void statement.run(PASSED_ALL_SHOWN, assessmentId);
}
