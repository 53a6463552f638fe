// A run's reassessments are part of its body, so archives carry them.
import { and, eq, isNotNull, sql } from "drizzle-orm";
import type { Reassessment } from "../../rig/model/reassessment.ts";
import type { RunReassessment } from "../../rig/ports/store.ts";
import type { Database } from "./database.ts";
import { runs } from "./schema.ts";

/** Newest first. */
export function reassessmentsOf(db: Database, runId?: string): RunReassessment[] {
  const own = sql<string>`${runs.body} -> 'reassessments'`;
  const agent = { name: runs.agentName, version: runs.agentVersion };
  return db
    .select({ runId: runs.id, origin: runs.origin, pack: runs.pack, agent, own })
    .from(runs)
    .where(and(runId ? eq(runs.id, runId) : undefined, isNotNull(own)))
    .all()
    .flatMap(({ own, origin, ...run }) =>
      (JSON.parse(own) as Reassessment[]).map((each) => ({ ...run, isImport: origin === "imported", ...each })),
    )
    .sort((a, b) => b.at.localeCompare(a.at));
}
