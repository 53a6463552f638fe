import { and, count, desc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Assessment } from "../../rig/model/assessment.ts";
import type { CallLog } from "../../rig/model/call.ts";
import type { Imports, RealCallFilter } from "../../rig/ports/imports.ts";
import type { Database } from "./database.ts";
import { checkOutcomes, importedFailures as failures, importedCalls as real, runs, standings } from "./schema.ts";

type Within = <T>(work: () => T) => T;

/** In the transaction that stores the attempt, so that a kill can neither hide a call nor let it be imported twice. */
export function indexImported(db: Database, runId: string, log: CallLog, { verdict, reason, checks }: Assessment) {
  if (!log.source) return;
  const { name: source, digest, form, precisionMs } = log.source;
  const callId = log.job.id;
  const durationMs = precisionMs === undefined ? null : Math.round(log.ending.atMs);
  const importedAt = sql`(select started_at from runs where id = ${runId})`;
  db.insert(real).values({ callId, runId, digest, source, form, importedAt, durationMs, verdict, reason }).run();
  indexFailures(db, callId, checks);
}

export function reindexImported(db: Database, callId: string, { verdict, reason, checks }: Assessment): void {
  db.update(real).set({ verdict, reason }).where(eq(real.callId, callId)).run();
  db.delete(failures).where(eq(failures.callId, callId)).run();
  indexFailures(db, callId, checks);
}

function indexFailures(db: Database, callId: string, checks: Assessment["checks"]): void {
  for (const { requirement, expect, critical, feedback, outcome, reason, evidence } of checks) {
    if (outcome !== "failed" || feedback) continue;
    db.insert(failures).values({ callId, requirement, critical, expect, reason, turn: evidence[0]?.turn }).run();
  }
}

export function imports(db: Database, read: Within, write: Within): Imports {
  const isImport = eq(runs.origin, "imported");
  const matching = ({ run, pack, form, verdict, requirement, search }: RealCallFilter): SQL | undefined => {
    const ofPack = (name: string) =>
      db
        .select({ id: runs.id })
        .from(runs)
        .where(and(isImport, eq(runs.pack, name)));
    const failing = (id: string) =>
      db.select({ id: failures.callId }).from(failures).where(eq(failures.requirement, id));
    return and(
      run ? eq(real.runId, run) : undefined,
      pack ? inArray(real.runId, ofPack(pack)) : undefined,
      form && eq(real.form, form),
      verdict && eq(real.verdict, verdict),
      requirement ? inArray(real.callId, failing(requirement)) : undefined,
      search ? sql`instr(lower(${real.source}), lower(${search})) > 0` : undefined,
    );
  };
  const total = (filter: RealCallFilter) =>
    db.select({ total: count() }).from(real).where(matching(filter)).get()?.total ?? 0;
  const decided = (filter: RealCallFilter, requirement: string) => {
    const isDecided = sql`exists (select 1 from ${standings} cross join ${checkOutcomes} using (assessment_id)
      where ${standings.callId} = ${real.callId} and requirement = ${requirement} and outcome in ('passed', 'failed'))`;
    return (
      db
        .select({ total: count() })
        .from(real)
        .where(and(matching(filter), isDecided))
        .get()?.total ?? 0
    );
  };
  const verdicts = (filter: RealCallFilter) => {
    const tally = { passed: 0, failed: 0, inconclusive: 0, error: 0 };
    const rows = db.select({ verdict: real.verdict, calls: count() }).from(real).where(matching(filter));
    for (const { verdict, calls } of rows.groupBy(real.verdict).all()) tally[verdict] = calls;
    return tally;
  };
  const problemOf = (runId: string, requirement: string) =>
    db
      .select({ body: runs.body })
      .from(runs)
      .where(eq(runs.id, runId))
      .get()
      ?.body.pack.requirements.find(({ id }) => id === requirement)?.problem;

  return {
    has: (digest, pack) =>
      read(() => {
        const rows = db.select({ id: real.callId }).from(real).innerJoin(runs, eq(runs.id, real.runId));
        return rows.where(and(eq(real.digest, digest), eq(runs.pack, pack))).get() !== undefined;
      }),
    amend: ({ requested, status, endedAt, ...body }) =>
      write(() => {
        const channels = body.agent.channels.map(({ name }) => name);
        db.update(runs).set({ body, channels }).where(eq(runs.id, body.id)).run();
      }),
    list: ({ limit, offset }) =>
      read(() => {
        const { id, startedAt, status, pack } = runs;
        const agent = { name: runs.agentName, version: runs.agentVersion };
        const refused = sql<string | null>`json_extract(${runs.body}, '$.refused')`;
        const rows = db.select({ id, startedAt, status, pack, agent, refused }).from(runs).where(isImport);
        const page = rows.orderBy(desc(startedAt)).limit(limit).offset(offset).all();
        return {
          items: page.map(({ refused, ...row }) => ({
            ...row,
            verdicts: verdicts({ run: row.id }),
            refused: JSON.parse(refused ?? "[]"),
          })),
          total: db.select({ total: count() }).from(runs).where(isImport).get()?.total ?? 0,
        };
      }),
    calls: (filter, { limit, offset }) =>
      read(() => {
        const { callId: id, runId, source, form, importedAt, durationMs, verdict } = real;
        const [reason, { turn }] = [sql<string>`coalesce(${failures.reason}, ${real.reason})`, failures];
        const rows = db
          .select({ id, runId, source, form, importedAt, durationMs, verdict, reason, turn })
          .from(real)
          .leftJoin(failures, and(eq(failures.callId, id), eq(failures.requirement, filter.requirement ?? "")));
        return {
          items: rows
            .where(matching(filter))
            .orderBy(desc(importedAt), desc(sql`${real}.rowid`))
            .limit(limit)
            .offset(offset)
            .all(),
          total: total(filter),
        };
      }),
    verdicts: (filter) => read(() => verdicts(filter)),
    failures: (filter, { limit, offset }) =>
      read(() => {
        const { requirement, critical, expect, callId, turn, reason } = failures;
        // With one max(), SQLite takes the bare columns from the row that has it.
        const newest = sql`max(${real.importedAt})`;
        const example = { callId, source: real.source, turn, reason };
        const groups = db
          .select({
            pack: runs.pack,
            requirement,
            critical,
            expect,
            runId: real.runId,
            calls: count(),
            newest,
            example,
          })
          .from(failures)
          .innerJoin(real, eq(real.callId, callId))
          .innerJoin(runs, eq(runs.id, real.runId))
          .where(matching(filter))
          .groupBy(runs.pack, requirement)
          .orderBy(desc(critical), desc(count()), requirement)
          .all();
        const items = groups.slice(offset, offset + limit).map(({ expect, runId, newest: _, ...group }) => ({
          ...group,
          ofCalls: total({ ...filter, pack: group.pack }),
          decidedCalls: decided({ ...filter, pack: group.pack }, group.requirement),
          title: problemOf(runId, group.requirement) ?? `Not met: ${expect}`,
        }));
        return { items, total: groups.length };
      }),
  };
}
