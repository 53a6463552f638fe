import { and, count, desc, eq, inArray, sql } from "drizzle-orm";
import { isActive, type Job } from "../../rig/model/job.ts";
import type { JobLog } from "../../rig/ports/jobs.ts";
import type { Database } from "./database.ts";
import { RunLocks } from "./run-locks.ts";
import { jobs } from "./schema.ts";
import { guarding } from "./store-error.ts";

const ABANDONED = "The service stopped before this had ended. The calls that had finished are kept.";

const rowOf = (body: Job) => ({ ...body, body });

export function jobLog(db: Database, dataDir: string): JobLog {
  const runLocks = new RunLocks(db, dataDir);
  // A job is locked as a run is, so that the death of its service shows.
  const locks = new RunLocks(db, dataDir, "jobs");
  const releases = new Map<string, () => void>();
  const read = <T>(work: () => T) => guarding(dataDir, work);
  const write = <T>(work: () => T) => read(() => db.$client.transaction(work).immediate());
  const select = () => db.select({ body: jobs.body }).from(jobs);
  const get = (id: string) => select().where(eq(jobs.id, id)).get()?.body;

  function update(id: string, changes: Partial<Job>): void {
    const before = get(id);
    if (!before || !isActive(before)) return;
    const job = { ...before, ...changes };
    db.update(jobs).set(rowOf(job)).where(eq(jobs.id, id)).run();
    if (isActive(job)) return;
    releases.get(id)?.();
    releases.delete(id);
    locks.forget(id);
  }

  return {
    add: (job) =>
      write(() => {
        const isNew = db.insert(jobs).values(rowOf(job)).onConflictDoNothing().run().changes > 0;
        if (isNew && isActive(job)) releases.set(job.id, locks.take([job.id], "write"));
        return isNew;
      }),
    update: (id, changes) => write(() => update(id, changes)),
    get: (id) => read(() => get(id)),
    list: ({ kind, statuses, schedule }, { limit, offset }) =>
      read(() => {
        const fits = and(
          kind && eq(jobs.kind, kind),
          statuses && inArray(jobs.status, [...statuses]),
          schedule === undefined ? undefined : eq(jobs.schedule, schedule),
        );
        const rows = select().where(fits).orderBy(desc(sql`rowid`)).limit(limit).offset(offset).all();
        const [{ total = 0 } = {}] = db.select({ total: count() }).from(jobs).where(fits).all();
        return { items: rows.map(({ body }) => body), total };
      }),
    active: (now) =>
      read(() =>
        select()
          .where(inArray(jobs.status, ["queued", "running"]))
          .orderBy(sql`rowid`)
          .all(),
      ).flatMap(({ body }) => {
        if (releases.has(body.id) || read(() => locks.isInUse(body.id))) return body;
        write(() => update(body.id, { status: "failed", endedAt: now, message: ABANDONED }));
        return [];
      }),
    isAnyRunInUse: () => read(() => runLocks.list().some((runId) => runLocks.isInUse(runId))),
  };
}
