// After a change here: npx drizzle-kit generate --dialect sqlite --schema adapters/store/schema.ts --out adapters/store/migrations
import { foreignKey, index, integer, primaryKey, sqliteTable, text, uniqueIndex } from "drizzle-orm/sqlite-core";
import type { Assessment, CallVerdict, CheckOutcome } from "../../rig/model/assessment.ts";
import type { CallLog } from "../../rig/model/call.ts";
import type { StoredComparison } from "../../rig/model/comparison.ts";
import type { Cause } from "../../rig/model/errors.ts";
import type { Hearing } from "../../rig/model/hearing.ts";
import type { Form } from "../../rig/model/imported.ts";
import type { Job } from "../../rig/model/job.ts";
import type { Style } from "../../rig/model/pack.ts";
import type { Doubt, QueueReason, ReviewKind } from "../../rig/model/review.ts";
import type { Removal, RequestedCall, Run } from "../../rig/model/run.ts";
import type { Sighting } from "../../rig/model/world.ts";

// Bodies come last in each table, so that reading the other columns never walks through them.

export const runs = sqliteTable(
  "runs",
  {
    id: text().primaryKey(),
    startedAt: text("started_at").notNull(),
    endedAt: text("ended_at"),
    status: text().$type<Run["status"]>().notNull(),
    pack: text().notNull(),
    agentName: text("agent_name").notNull(),
    agentVersion: text("agent_version").notNull(),
    local: integer({ mode: "boolean" }).notNull(),
    channels: text({ mode: "json" }).$type<string[]>().notNull(),
    requested: integer().notNull(),
    body: text({ mode: "json" }).$type<Omit<Run, "requested" | "status" | "endedAt">>().notNull(),
    /** It was added later, so it lies behind the body. Filter on it through its index. */
    origin: text().$type<CallLog["origin"]>().notNull().default("simulated"),
  },
  (table) => [
    index("runs_by_origin").on(table.origin, table.startedAt),
    index("runs_by_start").on(table.startedAt),
    index("runs_by_agent").on(table.agentName, table.agentVersion),
  ],
);

export const calls = sqliteTable(
  "calls",
  {
    id: text().primaryKey(),
    runId: text("run_id")
      .notNull()
      .references(() => runs.id),
    position: integer().notNull(),
    scenario: text().notNull(),
    channel: text().notNull(),
    style: text().$type<Style>().notNull(),
    line: text().notNull(),
    repeat: integer().notNull(),
    purpose: text().$type<RequestedCall["purpose"]>(),
  },
  (table) => [index("calls_by_run").on(table.runId, table.position)],
);

export const attempts = sqliteTable(
  "attempts",
  {
    callId: text("call_id")
      .notNull()
      .references(() => calls.id),
    attempt: integer().notNull(),
    reachedWorld: integer("reached_world", { mode: "boolean" }).notNull(),
    /** Paths from the store's folder, with forward slashes. */
    recording: text(),
    sent: text(),
    body: text({ mode: "json" }).$type<CallLog>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.callId, table.attempt] })],
);

const perAttempt = () => ({
  callId: text("call_id")
    .notNull()
    .references(() => calls.id),
  attempt: integer().notNull(),
});

/** Written before the call is placed, so that a kill cannot hide it. */
export const dials = sqliteTable("dials", { ...perAttempt(), startedAt: text("started_at").notNull() }, (table) => [
  primaryKey({ columns: [table.callId, table.attempt] }),
]);

/** The attempts whose audio and pcap are gone. */
export const removals = sqliteTable(
  "removals",
  { ...perAttempt(), by: text("removed_by").$type<Removal["by"]>().notNull(), at: text("removed_at").notNull() },
  (table) => [primaryKey({ columns: [table.callId, table.attempt] })],
);

export const sightings = sqliteTable(
  "sightings",
  {
    runId: text("run_id")
      .notNull()
      .references(() => runs.id),
    channel: text().notNull(),
    of: text("kind").$type<Sighting["of"]>().notNull(),
  },
  (table) => [primaryKey({ columns: [table.runId, table.channel, table.of] })],
);

const ofAttempt = () => ({
  id: integer().primaryKey(),
  callId: text("call_id").notNull(),
  attempt: integer().notNull(),
});

export const hearings = sqliteTable(
  "hearings",
  { ...ofAttempt(), engine: text().notNull(), body: text({ mode: "json" }).$type<Hearing>().notNull() },
  (table) => [
    foreignKey({ columns: [table.callId, table.attempt], foreignColumns: [attempts.callId, attempts.attempt] }),
    index("hearings_by_attempt").on(table.callId, table.attempt),
  ],
);

export const assessments = sqliteTable(
  "assessments",
  {
    ...ofAttempt(),
    hearingId: integer("hearing_id")
      .notNull()
      .references(() => hearings.id),
    verdict: text().$type<CallVerdict>().notNull(),
    cause: text().$type<Cause>(),
    body: text({ mode: "json" }).$type<Assessment>().notNull(),
  },
  (table) => [
    foreignKey({ columns: [table.callId, table.attempt], foreignColumns: [attempts.callId, attempts.attempt] }),
    index("assessments_by_attempt").on(table.callId, table.attempt, table.id, table.verdict),
  ],
);

// Triggers fill the next three tables, so no code writes or copies them. A migration that rebuilds a table which has
// such a trigger must make the trigger again.

/** For each call that has one, the assessment that counts: the newest of its last attempt. */
export const standings = sqliteTable(
  "standings",
  {
    callId: text("call_id").primaryKey(),
    runId: text("run_id").notNull(),
    attempt: integer().notNull(),
    assessmentId: integer("assessment_id").notNull(),
    verdict: text().$type<CallVerdict>().notNull(),
    /** A critical requirement failed. */
    critical: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [index("standings_by_run").on(table.runId, table.verdict)],
);

/** Each check of each assessment. */
export const checkOutcomes = sqliteTable(
  "check_outcomes",
  {
    assessmentId: integer("assessment_id").notNull(),
    requirement: text().notNull(),
    outcome: text().$type<CheckOutcome>().notNull(),
    /** A model had a part in it. */
    judged: integer({ mode: "boolean" }).notNull(),
    critical: integer({ mode: "boolean" }).notNull(),
    feedback: integer({ mode: "boolean" }).notNull(),
  },
  (table) => [primaryKey({ columns: [table.assessmentId, table.requirement] })],
);

/** It rises whenever `loadRun` would give something new, other than a review. A run with no row is at 0. */
export const revisions = sqliteTable("revisions", {
  runId: text("run_id").primaryKey(),
  revision: integer().notNull(),
});

/** Only ever added to. */
export const reviews = sqliteTable(
  "reviews",
  {
    /** The same in every store that holds it. */
    id: text().primaryKey(),
    callId: text("call_id")
      .notNull()
      .references(() => calls.id),
    assessmentId: integer("assessment_id")
      .notNull()
      .references(() => assessments.id),
    kind: text().$type<ReviewKind>().notNull(),
    reviewer: text().notNull(),
    at: text("made_at").notNull(),
    requirement: text(),
    turn: integer(),
    disputeId: text("dispute_id"),
    note: text(),
  },
  (table) => [
    index("reviews_by_call").on(table.callId),
    index("reviews_by_assessment").on(table.assessmentId),
    index("reviews_by_dispute").on(table.disputeId),
    index("reviews_by_kind").on(table.kind, table.at),
  ],
);

/** The assessments that a person should review, and why. */
export const triage = sqliteTable("triage", {
  assessmentId: integer("assessment_id").primaryKey(),
  why: text().$type<QueueReason>().notNull(),
  doubt: text().$type<Doubt>(),
  turn: integer(),
});

/** The newest for a pack and an agent is their baseline. */
export const acceptances = sqliteTable("acceptances", {
  id: integer().primaryKey(),
  runId: text("run_id")
    .notNull()
    .references(() => runs.id),
  acceptedAt: text("accepted_at").notNull(),
  note: text(),
});

export const comparisons = sqliteTable(
  "comparisons",
  {
    id: text().primaryKey(),
    madeAt: text("made_at").notNull(),
    /** A restored run may come without its baseline. */
    baselineRunId: text("baseline_run_id").notNull(),
    candidateRunId: text("candidate_run_id")
      .notNull()
      .references(() => runs.id),
    verdict: text().$type<StoredComparison["verdict"]>().notNull(),
    body: text({ mode: "json" }).$type<StoredComparison>().notNull(),
  },
  (table) => [index("comparisons_by_candidate").on(table.candidateRunId, table.madeAt)],
);

/** What lists of real calls need, so that they never read a body. */
export const importedCalls = sqliteTable(
  "imported_calls",
  {
    callId: text("call_id")
      .primaryKey()
      .references(() => calls.id),
    runId: text("run_id")
      .notNull()
      .references(() => runs.id),
    /** Of the call's content, by which it is known when it is offered again. */
    digest: text().notNull(),
    source: text().notNull(),
    form: text().$type<Form>().notNull(),
    importedAt: text("imported_at").notNull(),
    durationMs: integer("duration_ms"),
    verdict: text().$type<CallVerdict>().notNull(),
    reason: text().notNull(),
  },
  (table) => [
    index("imported_calls_by_digest").on(table.digest),
    index("imported_calls_by_run").on(table.runId, table.verdict),
    index("imported_calls_by_time").on(table.importedAt),
  ],
);

/** The requirements that each real call failed. */
export const importedFailures = sqliteTable(
  "imported_failures",
  {
    callId: text("call_id")
      .notNull()
      .references(() => importedCalls.callId),
    requirement: text().notNull(),
    critical: integer({ mode: "boolean" }).notNull(),
    turn: integer(),
    expect: text().notNull(),
    reason: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.callId, table.requirement] })],
);

/** What services were asked to run. They belong to this machine, so no archive carries them. */
export const jobs = sqliteTable(
  "jobs",
  {
    id: text().primaryKey(),
    kind: text().$type<Job["kind"]>().notNull(),
    status: text().$type<Job["status"]>().notNull(),
    schedule: text(),
    createdAt: text("created_at").notNull(),
    body: text({ mode: "json" }).$type<Job>().notNull(),
  },
  (table) => [
    // Of two services with one schedule, only one gets each turn.
    uniqueIndex("jobs_by_turn").on(table.schedule, table.createdAt),
    index("jobs_by_status").on(table.status, table.kind),
  ],
);
