import { sql } from "drizzle-orm";
import type { Database } from "./database.ts";

/** Keeps what a query gave until any process changes a run or a baseline. A review changes neither. */
export function untilRunsChange<T>(query: (db: Database) => T): (db: Database) => T {
  const kept = new WeakMap<Database, { state: string; value: T }>();
  return (db) => {
    const { state } = db.get<{ state: string }>(sql`
      select json_array((select count(*) from runs), (select total(revision) from revisions),
        (select count(*) from acceptances)) as state`);
    const last = kept.get(db);
    if (last?.state === state) return last.value;
    const value = query(db);
    kept.set(db, { state, value });
    return value;
  };
}
