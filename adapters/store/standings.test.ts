import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { expect, onTestFinished, test } from "vitest";
import { call, result } from "../../reports/views/results.testing.ts";
import { defineTriage } from "./triage.ts";

const migrations = readMigrationFiles({ migrationsFolder: join(import.meta.dirname, "migrations") });
const first = migrations.findIndex(({ sql }) => sql.join().includes("standings"));

test.each([
  ["written before the tables were", first],
  ["written since", migrations.length],
])("the newest assessment of a call's last attempt stands, in a store %s", (_, version) => {
  const db = new Sqlite(":memory:");
  onTestFinished(() => void db.close());
  defineTriage(db);
  const migrate = (from, to) =>
    db.exec(
      migrations
        .slice(from, to)
        .flatMap(({ sql }) => sql)
        .join("\n"),
    );
  migrate(0, version);
  db.pragma("foreign_keys = OFF");
  db.prepare("insert into calls values ('c', ?, 0, 's', 'text', 'calm', 'clean', 1, null)").run(result([]).run.id);
  const assess = (attempt, outcomes) => {
    const { assessment } = call({ outcomes }).attempts[0];
    assessment.checks[0].judged = { model: "judge" };
    db.prepare("insert into assessments (call_id, attempt, hearing_id, verdict, body) values ('c', ?, 1, ?, ?)").run(
      ...[attempt, assessment.verdict, JSON.stringify(assessment)],
    );
  };
  assess(1, {});
  assess(2, { greets: "inconclusive" });
  assess(2, { "verifies-first": "failed" });
  assess(1, {});
  migrate(version, undefined);

  expect(db.prepare("select attempt, assessment_id, verdict, critical from standings").all()).toEqual([
    { attempt: 2, assessment_id: 3, verdict: "failed", critical: 1 },
  ]);
  const checks = "select requirement, outcome, judged, feedback from check_outcomes where assessment_id = 3";
  expect(db.prepare(checks).raw().all()).toEqual([
    ["gives-status", "passed", 0, 0],
    ["greets", "passed", 1, 0],
    ["thanks", "passed", 0, 1],
    ["verifies-first", "failed", 0, 0],
  ]);
});
