import { existsSync, readdirSync, rmdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { eq, inArray } from "drizzle-orm";
import { distinct, sum } from "../../rig/model/collections.ts";
import type { Pruned, Pruning } from "../../rig/ports/store.ts";
import { wasAccepted } from "./baselines.ts";
import type { Database } from "./database.ts";
import { FILE_NAME, filesOf } from "./run-files.ts";
import { RunLocks } from "./run-locks.ts";
import { removals, reviews, runs } from "./schema.ts";

/** Files removed under one hold of the write lock, for which running calls wait. */
const BATCH = 500;

/** An attempt is marked before its files go, so a kill in between leaves only orphans. */
export function prune(db: Database, dataDir: string, { before, at, dryRun }: Pruning): Pruned {
  const pruned: Pruned = {
    runs: 0,
    calls: 0,
    orphans: 0,
    bytes: 0,
    kept: { baselines: 0, liveRuns: 0, disputedCalls: 0 },
  };
  const locks = new RunLocks(db, dataDir);
  const alone = <T>(work: () => T) => db.$client.transaction(work).immediate();
  const disputed = () =>
    new Set(
      db
        .select({ id: reviews.callId })
        .from(reviews)
        .where(inArray(reviews.kind, ["dispute", "flag"]))
        .all()
        .map(({ id }) => id),
    );
  const protection = (runId: string) =>
    wasAccepted(db, runId) ? "baselines" : locks.isInUse(runId) ? "liveRuns" : undefined;
  const bytesOf = (paths: string[]) =>
    sum(paths, (path) => statSync(join(dataDir, path), { throwIfNoEntry: false })?.size ?? 0);

  function orphansOf(runId: string): string[] {
    const folder = join(dataDir, "audio", runId);
    if (!existsSync(folder)) return [];
    const named = new Set(filesOf(db, runId).flatMap(({ paths }) => paths));
    const spared = disputed();
    return readdirSync(folder).flatMap((name) => {
      const [path, callId] = [`audio/${runId}/${name}`, FILE_NAME.exec(name)?.[1]];
      return callId && !named.has(path) && !spared.has(callId) ? path : [];
    });
  }

  function mark(runId: string): void {
    const run = db.select({ from: runs.startedAt, to: runs.endedAt }).from(runs).where(eq(runs.id, runId)).get();
    const old = run && (run.to ?? run.from) < before ? filesOf(db, runId) : [];
    const reason = protection(runId);
    if (reason) {
      if (old.length > 0) pruned.kept[reason]++;
      return;
    }
    const spared = disputed();
    const doomed = old.filter(({ callId }) => !spared.has(callId));
    const callsIn = (attempts: typeof old) => distinct(attempts.map(({ callId }) => callId)).length;
    const orphans = orphansOf(runId);
    pruned.kept.disputedCalls += callsIn(old) - callsIn(doomed);
    pruned.runs += Number(doomed.length > 0);
    pruned.calls += callsIn(doomed);
    pruned.orphans += orphans.length;
    pruned.bytes += bytesOf([...orphans, ...doomed.flatMap(({ paths }) => paths)]);
    if (dryRun) return;
    for (const { callId, attempt } of doomed) db.insert(removals).values({ callId, attempt, by: "prune", at }).run();
  }

  /** Gives whether there is more to remove. */
  function sweep(runId: string): boolean {
    const orphans = protection(runId) ? [] : orphansOf(runId);
    for (const path of orphans.slice(0, BATCH)) rmSync(join(dataDir, path), { force: true });
    const folder = join(dataDir, "audio", runId);
    if (orphans.length > 0 && readdirSync(folder).length === 0) rmdirSync(folder);
    return orphans.length > BATCH;
  }

  // A folder that no run names may be someone's own, unless a restore that was killed left its lock.
  const stored = db
    .select({ id: runs.id })
    .from(runs)
    .all()
    .map(({ id }) => id);
  const locked = locks.list();
  for (const runId of distinct([...stored, ...locked])) {
    if (existsSync(join(dataDir, "audio", runId))) {
      alone(() => mark(runId));
      for (let more = !dryRun; more; ) more = alone(() => sweep(runId));
    }
    if (!dryRun && locked.includes(runId)) locks.forget(runId);
  }
  return pruned;
}
