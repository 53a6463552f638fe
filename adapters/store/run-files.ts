import { and, eq, isNull, sql } from "drizzle-orm";
import { pcapPath, stemOf } from "./audio-files.ts";
import type { Database } from "./database.ts";
import { ofAttempt } from "./queries.ts";
import { attempts, calls, removals } from "./schema.ts";

/** What the store names a file in a run's folder, whole or not. The first group is the call's id. */
export const FILE_NAME = /^(\w[\w-]*)-\d+\.(?:wav|sent\.wav|pcap)(?:\.partial)?$/;

export interface AttemptFiles {
  callId: string;
  attempt: number;
  /** From the store's folder. Never empty. */
  paths: string[];
}

/** The files that a run's rows promise. */
export function filesOf(db: Database, runId: string): AttemptFiles[] {
  const { callId, attempt, recording, sent } = attempts;
  return db
    .select({ callId, attempt, recording, sent, network: sql<string | null>`json_type(${attempts.body}, '$.network')` })
    .from(calls)
    .innerJoin(attempts, eq(callId, calls.id))
    .leftJoin(removals, ofAttempt(removals))
    .where(and(eq(calls.runId, runId), isNull(removals.callId)))
    .all()
    .flatMap(({ callId, attempt, recording, sent, network }) => {
      const pcap = network && pcapPath(stemOf(runId, callId, attempt));
      const paths = [recording, sent, pcap].filter((path) => path !== null);
      return paths.length > 0 ? { callId, attempt, paths } : [];
    });
}
