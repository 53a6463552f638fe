import { eq } from "drizzle-orm";
import type { Listening, OneCall } from "../../rig/ports/listening.ts";
import type { Database } from "./database.ts";
import { loadCalls } from "./queries.ts";
import { calls } from "./schema.ts";

export function listening(db: Database, dataDir: string, read: <T>(work: () => T) => T): Listening {
  return { loadCall: (callId) => read(() => loadCall(db, dataDir, callId)) };
}

function loadCall(db: Database, dataDir: string, callId: string): OneCall | undefined {
  const row = db.select({ runId: calls.runId }).from(calls).where(eq(calls.id, callId)).get();
  const result = row && loadCalls(db, dataDir, row.runId, eq(calls.id, callId));
  const call = result?.calls[0];
  return result && call && { run: result.run, call };
}
