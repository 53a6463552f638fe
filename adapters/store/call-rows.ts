// The statements that run for every call. Each is prepared once, since building one costs more than running it.
import { and, eq, type Placeholder, sql } from "drizzle-orm";
import { sightingsIn } from "../../rig/measure/claims.ts";
import type { Assessment } from "../../rig/model/assessment.ts";
import type { CallLog } from "../../rig/model/call.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import type { Sighting } from "../../rig/model/world.ts";
import type { Database } from "./database.ts";
import { simulatedRunsOf } from "./queries.ts";
import { assessments, attempts, dials, hearings, runs, sightings } from "./schema.ts";
import { prepareTriage } from "./triage.ts";

function slots<const Name extends string>(...names: Name[]) {
  return Object.fromEntries(names.map((name) => [name, sql.placeholder<string>(name)])) as Record<Name, Placeholder>;
}

function statementsOf(db: Database) {
  const of = slots("callId", "attempt");
  const agent = slots("name", "version");
  return {
    dial: db
      .insert(dials)
      .values({ ...of, ...slots("startedAt") })
      .prepare(),
    attempt: db
      .insert(attempts)
      .values({ ...of, ...slots("reachedWorld", "recording", "sent", "body") })
      .prepare(),
    hearing: db
      .insert(hearings)
      .values({ ...of, ...slots("engine", "body") })
      .prepare(),
    assessment: db
      .insert(assessments)
      .values({ ...of, ...slots("hearingId", "verdict", "cause", "body") })
      .prepare(),
    triage: prepareTriage(db.$client),
    sighting: db
      .insert(sightings)
      .values(slots("runId", "channel", "of"))
      .onConflictDoNothing()
      .prepare(),
    stored: db
      .select({ attempt: attempts.attempt })
      .from(attempts)
      .where(and(eq(attempts.callId, of.callId), eq(attempts.attempt, of.attempt)))
      .prepare(),
    sightings: db
      .selectDistinct({ channel: sightings.channel, of: sightings.of })
      .from(runs)
      .innerJoin(sightings, eq(sightings.runId, runs.id))
      .where(simulatedRunsOf(agent.name, agent.version))
      .prepare(),
  };
}

export function callRows(db: Database) {
  // Most stores are opened only to be read.
  let prepared: ReturnType<typeof statementsOf> | undefined;
  const statements = () => (prepared ??= statementsOf(db));
  return {
    hasAttempt: (callId: string, attempt: number) => statements().stored.get({ callId, attempt }) !== undefined,
    sightings: (name: string, version: string): Sighting[] => statements().sightings.all({ name, version }),

    addDial(callId: string, attempt: number, startedAt: string): void {
      statements().dial.run({ callId, attempt, startedAt });
    },

    addAttempt(runId: string, log: CallLog, paths?: { recording: string; sent?: string | null }): void {
      const reachedWorld = log.events.some((event) => event.type === "tool" && !event.asked);
      const files = { recording: paths?.recording ?? null, sent: paths?.sent ?? null };
      statements().attempt.run({ callId: log.job.id, attempt: log.attempt, reachedWorld, ...files, body: log });
      for (const seen of sightingsIn(log)) statements().sighting.run({ runId, ...seen });
    },

    addAssessment(callId: string, attempt: number, hearing: Hearing, assessment: Assessment): void {
      const { verdict, cause = null } = assessment;
      const heard = statements().hearing.run({ callId, attempt, engine: hearing.engine, body: hearing });
      const hearingId = Number(heard.lastInsertRowid);
      const added = statements().assessment.run({ callId, attempt, hearingId, verdict, cause, body: assessment });
      statements().triage(Number(added.lastInsertRowid));
    },
  };
}
