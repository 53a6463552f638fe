import type { Assessment, CallVerdict } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import type { Hearing } from "../model/hearing.ts";
import type { Run, RunResult } from "../model/run.ts";
import type { Usage } from "../model/usage.ts";
import type { Sighting } from "../model/world.ts";

export interface RunListing {
  id: string;
  startedAt: string;
  status: Run["status"];
  pack: string;
  agent: { name: string; version: string; local: boolean };
  channels: string[];
  requested: number;
  /** Calls by the newest verdict of their last attempt. Unfinished calls are in none. */
  verdicts: Record<CallVerdict, number>;
}

/** Records never change. Hearings and assessments are appended, and the newest counts. */
export interface Store {
  startRun(run: Run): void;
  endRun(runId: string, status: Run["status"], endedAt: string, usage?: Usage[]): void;
  /** Its audio and pcap are on disk before its rows are committed. */
  addAttempt(runId: string, record: CallRecord, hearing: Hearing, assessment: Assessment): Promise<void>;
  addAssessment(callId: string, attempt: number, hearing: Hearing, assessment: Assessment): void;
  /** With its audio, and without its pcap, which no check reads. */
  loadRecord(callId: string, attempt: number): Promise<CallRecord>;
  loadRun(runId: string): RunResult | undefined;
  /** Newest first. */
  listRuns(limit: number): RunListing[];
  /** The runs and calls whose id starts with `prefix`, up to a few. */
  find(prefix: string): { runId: string; callId?: string }[];
  /** Whether a stored call of this agent and version holds a tool request to the world's port. */
  worldReached(agentName: string, agentVersion: string): boolean;
  /** The other evidence that those calls hold. */
  sightings(agentName: string, agentVersion: string): Sighting[];
  close(): void;
}
