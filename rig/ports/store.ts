import type { Assessment, CallVerdict } from "../model/assessment.ts";
import type { CallRecord } from "../model/call.ts";
import type { StoredComparison } from "../model/comparison.ts";
import type { Hearing } from "../model/hearing.ts";
import type { PastRun } from "../model/history.ts";
import type { Reassessment } from "../model/reassessment.ts";
import type { Launch, RequestedCall, Run, RunResult } from "../model/run.ts";
import type { Usage } from "../model/usage.ts";
import type { Sighting } from "../model/world.ts";
import type { Catalogue } from "./catalogue.ts";
import type { Imports } from "./imports.ts";
import type { JobLog } from "./jobs.ts";
import type { Latest } from "./latest.ts";
import type { Listening } from "./listening.ts";
import type { Reviews } from "./reviews.ts";

export interface RunListing {
  id: string;
  startedAt: string;
  status: Run["status"];
  pack: string;
  agent: { name: string; version: string; local: boolean };
  channels: string[];
  kind?: Run["kind"];
  origin?: Run["origin"];
  /** Of a replay: the turns that were compared. */
  replayedTurns?: number;
  /** Neither this nor `verdicts` counts the exploratory calls. */
  requested: number;
  exploratory?: number;
  /** Calls by the newest verdict of their last attempt. Unfinished calls are in none. */
  verdicts: Record<CallVerdict, number>;
  /** Whether it is now the baseline of its pack and agent. */
  isBaseline: boolean;
  /** It was held beside a candidate, as its baseline or control. */
  liveBaseline?: true;
}

export interface Acceptance {
  runId: string;
  /** ISO 8601. */
  acceptedAt: string;
  note?: string;
}

export interface Launched extends Pick<Run, "id" | "status" | "startedAt" | "endedAt"> {
  launch: Launch;
  wasAccepted: boolean;
}

export interface Pruning {
  /** ISO 8601. Runs that ended before this lose their audio and pcaps. */
  before: string;
  at: string;
  dryRun?: boolean;
}

export interface Pruned {
  runs: number;
  calls: number;
  /** Files that no attempt names, as a kill leaves them. */
  orphans: number;
  bytes: number;
  /** What was old enough, and protected. `disputedCalls` includes the flagged ones. */
  kept: { baselines: number; liveRuns: number; disputedCalls: number };
}

/** One of a run, a call in it, or a comparison of which it is the candidate. */
export interface Found {
  runId: string;
  callId?: string;
  comparisonId?: string;
}

export interface Recalled {
  record: CallRecord;
  hearing: Hearing;
  assessment: Assessment;
}

/** A run with its new pins and reassessment, and the attempts that are heard or assessed otherwise. */
export interface Reassessed {
  run: Run;
  changed: { callId: string; attempt: number; hearing: Hearing; assessment: Assessment }[];
}

export interface RunReassessment extends Reassessment {
  runId: string;
  isImport: boolean;
  pack: string;
  agent: { name: string; version: string };
}

/** Records never change. Hearings and assessments are appended, and the newest counts. */
export interface Store {
  /** All that `work` writes is stored, or none of it. */
  together<T>(work: () => T): T;
  /** Keeps other processes from these runs until it is released, or this one dies. It refuses a run that is in use. */
  claim(runIds: string[]): () => void;
  isInUse(runId: string): boolean;
  readonly jobs: JobLog;
  readonly latest: Latest;
  startRun(run: Run): void;
  resumeRun(runId: string, at: string): void;
  /** Newest first. */
  launched(pack: string, agentName: string): Launched[];
  /** One that is never followed by its record was interrupted. */
  noteDial(callId: string, attempt: number, startedAt: string): void;
  /** The totals so far. */
  noteUsage(runId: string, usage: Usage[]): void;
  /** They follow the calls that the run already has. */
  addCalls(runId: string, calls: RequestedCall[]): void;
  endRun(runId: string, status: Run["status"], endedAt: string): void;
  /** Its audio and pcap are on disk before its rows are committed. */
  addAttempt(runId: string, record: CallRecord, hearing: Hearing, assessment: Assessment): Promise<void>;
  addAssessment(callId: string, attempt: number, hearing: Hearing, assessment: Assessment): void;
  /** All of it is stored, or none. */
  reassess(runs: Reassessed[]): void;
  /** Of one run or of all, newest first. */
  reassessments(runId?: string): RunReassessment[];
  /** With its audio, and without its pcap, which no check reads. */
  loadRecord(callId: string, attempt: number): Promise<CallRecord>;
  /** An attempt as it was assessed, to be assessed again. Undefined if it can no longer be had as it was heard. */
  recall(callId: string, attempt: number): Promise<Recalled | undefined>;
  loadRun(runId: string): RunResult | undefined;
  catalogue: Catalogue;
  listening: Listening;
  imports: Imports;
  /** Newest first. With no `origin`, of all. */
  listRuns(limit: number, origin?: CallRecord["origin"]): RunListing[];
  /** The latest decided calls of each cell, by run, newest first. Sweeps, live baselines, imports and replays are left out. */
  history(pack: string, agentName: string): PastRun[];
  /** Whatever has an id that starts with `prefix`, up to a few. */
  find(prefix: string): Found[];
  accept(acceptance: Acceptance): void;
  /** The newest acceptance of a run of this pack and agent, by their names. With no agent, of any. */
  baselineOf(pack: string, agentName?: string): Acceptance | undefined;
  /** A call that was ever disputed or flagged keeps its audio for good. */
  reviews: Reviews;
  prune(pruning: Pruning): Pruned;
  /** The ids of all the runs that are now a baseline. */
  baselines(): string[];
  addComparison(comparison: StoredComparison): void;
  loadComparison(id: string): StoredComparison | undefined;
  /** Whether a stored call of this agent and version holds a tool request to the world's port. */
  worldReached(agentName: string, agentVersion: string): boolean;
  /** The other evidence that those calls hold. */
  sightings(agentName: string, agentVersion: string): Sighting[];
  close(): void;
}
