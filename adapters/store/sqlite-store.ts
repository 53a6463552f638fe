import { resolve } from "node:path";
import { and, eq, sql } from "drizzle-orm";
import type { CallRecord } from "../../rig/model/call.ts";
import { RigError } from "../../rig/model/errors.ts";
import type { RequestedCall, Run } from "../../rig/model/run.ts";
import type { Store } from "../../rig/ports/store.ts";
import { pcapPath, readTracks, stemOf, writeSynced, writeTracks } from "./audio-files.ts";
import { baselineOf, baselineRunIds, insertComparison, newestComparison } from "./baselines.ts";
import { callRows } from "./call-rows.ts";
import { catalogueOf } from "./catalogue.ts";
import { type Database, openDatabase, shrinkCache, unsynced } from "./database.ts";
import { committingTogether } from "./group-commit.ts";
import { history } from "./history.ts";
import { imports, indexImported, reindexImported } from "./imports.ts";
import { jobLog } from "./jobs.ts";
import { latest } from "./latest.ts";
import { listening } from "./listening.ts";
import { prune } from "./prune.ts";
import { assessedOf, find, launched, listRuns, loadRun, worldReached } from "./queries.ts";
import { reassessmentsOf } from "./reassessments.ts";
import { reviewsIn } from "./reviews.ts";
import { RunLocks } from "./run-locks.ts";
import { acceptances, attempts, calls, comparisons, runs } from "./schema.ts";
import { guarding, storeError } from "./store-error.ts";

/** Rows in one statement, well under SQLite's limit on parameters. */
const INSERT_BATCH = 500;

/** With `create: false`, a store that does not exist reads as empty and nothing is created. */
export function openStore(dataDir: string, { create = true }: { create?: boolean } = {}): Store {
  const folder = resolve(dataDir);
  const fail = (error: unknown): never => {
    throw storeError(folder, error);
  };
  const guarded = <T>(work: () => T) => guarding(folder, work);
  const db = guarded(() => openDatabase(folder, create));
  const transaction = db.$client.transaction((work: () => unknown) => work());
  const together = <T>(work: () => T) => guarded(() => transaction.immediate(work) as T);
  const write = (work: () => unknown) => void together(work);
  const read = <T>(work: () => T) => guarded(() => transaction(work) as T);
  const writeSoon = committingTogether(write);
  const rows = callRows(db);

  const withinBody = (path: string, value: unknown) =>
    sql`json_set(${runs.body}, ${path}, json(${JSON.stringify(value)}))`;
  const locks = new RunLocks(db, folder);

  return {
    together,
    claim: (runIds) => guarded(() => locks.take(runIds, "write")),
    isInUse: (runId) => guarded(() => locks.isInUse(runId)),
    jobs: jobLog(db, folder),
    latest: latest(db, folder),
    startRun: (run) =>
      write(() => {
        shrinkCache(db);
        insertRun(db, run);
      }),
    resumeRun: (runId, at) =>
      write(() => {
        shrinkCache(db);
        const earlier = db.select({ body: runs.body }).from(runs).where(eq(runs.id, runId)).get()?.body.resumedAt ?? [];
        const body = withinBody("$.resumedAt", [...earlier, at]);
        db.update(runs).set({ status: "running", endedAt: null, body }).where(eq(runs.id, runId)).run();
      }),
    launched: (pack, agentName) => read(() => launched(db, pack, agentName)),
    noteDial: (...dial) => guarded(() => unsynced(db, () => rows.addDial(...dial))),
    noteUsage: (runId, usage) =>
      write(() =>
        db
          .update(runs)
          .set({ body: withinBody("$.usage", usage) })
          .where(eq(runs.id, runId))
          .run(),
      ),
    addCalls: (runId, more) =>
      write(() => {
        const { requested = 0 } =
          db.select({ requested: runs.requested }).from(runs).where(eq(runs.id, runId)).get() ?? {};
        insertCalls(db, runId, more, requested);
        db.update(runs)
          .set({ requested: requested + more.length })
          .where(eq(runs.id, runId))
          .run();
      }),
    endRun: (runId, status, endedAt) =>
      write(() => db.update(runs).set({ status, endedAt }).where(eq(runs.id, runId)).run()),
    async addAttempt(runId, { tracks, pcap, ...log }, hearing, assessment) {
      const { attempt } = log;
      const callId = log.job.id;
      if (guarded(() => rows.hasAttempt(callId, attempt))) {
        throw new RigError({ code: "store", message: `Attempt ${attempt} of call ${callId} is stored already.` });
      }
      const stem = stemOf(runId, callId, attempt);
      const paths = tracks && (await writeTracks(folder, stem, tracks).catch(fail));
      if (pcap) await writeSynced(folder, pcapPath(stem), pcap).catch(fail);
      await writeSoon(() => {
        rows.addAttempt(runId, log, paths);
        rows.addAssessment(callId, attempt, hearing, assessment);
        indexImported(db, runId, log, assessment);
      });
    },
    addAssessment: (...added) => write(() => rows.addAssessment(...added)),
    reassess: (reassessed) =>
      write(() => {
        for (const { run, changed } of reassessed) {
          const { requested, status, endedAt, ...body } = run;
          db.update(runs).set({ body }).where(eq(runs.id, run.id)).run();
          for (const { callId, attempt, hearing, assessment } of changed) {
            rows.addAssessment(callId, attempt, hearing, assessment);
            if (run.origin === "imported") reindexImported(db, callId, assessment);
          }
        }
      }),
    reassessments: (runId) => read(() => reassessmentsOf(db, runId)),
    loadRecord: (callId, attempt) => loadRecord(db, folder, callId, attempt).catch(fail),
    async recall(callId, attempt) {
      const assessed = read(() => assessedOf(db, callId, attempt));
      return assessed && { ...assessed, record: await loadRecord(db, folder, callId, attempt).catch(fail) };
    },
    loadRun: (runId) => read(() => loadRun(db, folder, runId)),
    catalogue: catalogueOf(db, read),
    imports: imports(db, read, together),
    listening: listening(db, folder, read),
    listRuns: (limit, origin) => read(() => listRuns(db, limit, origin)),
    history: (pack, agentName) => read(() => history(db, pack, agentName)),
    find: (prefix) => read(() => find(db, prefix)),
    accept: (acceptance) => write(() => db.insert(acceptances).values(acceptance).run()),
    baselineOf: (pack, agentName) => read(() => baselineOf(db, pack, agentName)),
    reviews: reviewsIn(db, read, together),
    prune: (pruning) => guarded(() => prune(db, folder, pruning)),
    baselines: () => read(() => baselineRunIds(db)),
    addComparison: (comparison) => write(() => insertComparison(db, comparison)),
    loadComparison: (id) => read(() => newestComparison(db, eq(comparisons.id, id))),
    worldReached: (agentName, agentVersion) => read(() => worldReached(db, agentName, agentVersion)),
    sightings: (agentName, agentVersion) => guarded(() => rows.sightings(agentName, agentVersion)),
    close: () => guarded(() => void db.$client.close()),
  };
}

function insertRun(db: Database, { requested, status, endedAt, ...body }: Run): void {
  const { agent } = body;
  db.insert(runs)
    .values({
      id: body.id,
      startedAt: body.startedAt,
      endedAt,
      status,
      pack: body.pack.name,
      agentName: agent.name,
      agentVersion: agent.version,
      local: agent.channels.some((channel) => channel.local),
      channels: agent.channels.map((channel) => channel.name),
      requested: requested.length,
      body,
      origin: body.origin,
    })
    .run();
  insertCalls(db, body.id, requested, 0);
}

function insertCalls(db: Database, runId: string, requested: RequestedCall[], first: number): void {
  const rows = requested.map(({ id, key, purpose }, index) => ({
    id,
    runId,
    position: first + index,
    purpose,
    ...key,
  }));
  for (let from = 0; from < rows.length; from += INSERT_BATCH) {
    db.insert(calls)
      .values(rows.slice(from, from + INSERT_BATCH))
      .run();
  }
}

async function loadRecord(db: Database, folder: string, callId: string, attempt: number): Promise<CallRecord> {
  const row = db
    .select()
    .from(attempts)
    .where(and(eq(attempts.callId, callId), eq(attempts.attempt, attempt)))
    .get();
  if (!row) {
    throw new RigError({
      code: "store",
      message: `The store in ${folder} holds no attempt ${attempt} of call ${callId}.`,
      hint: "`sidetone runs list` shows what it holds.",
    });
  }
  const { body, recording, sent } = row;
  return recording ? { ...body, tracks: await readTracks(folder, { recording, sent }) } : body;
}
