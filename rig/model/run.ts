import type { ChannelSummary } from "./agent.ts";
import type { Assessment } from "./assessment.ts";
import type { CallKey, CallLog } from "./call.ts";
import type { Choice } from "./choice.ts";
import type { StoredComparison } from "./comparison.ts";
import type { Hearing } from "./hearing.ts";
import type { Refusal } from "./imported.ts";
import type { Pack } from "./pack.ts";
import type { Reassessment } from "./reassessment.ts";
import type { Replay } from "./replay.ts";
import type { Review } from "./review.ts";
import type { Sweep } from "./sweep.ts";
import type { Usage } from "./usage.ts";

/** A scenario that the run did not request on a channel, and why. */
export interface LeftOut {
  scenario: string;
  channel: string;
  /** Present when only one line was left out. */
  line?: string;
  reason: string;
}

export interface RequestedCall {
  id: string;
  key: CallKey;
  /**
   * Present on a call that was added once the run was under way. One to `confirm` repeats a cell because of how it
   * had gone, and so counts in no overall rate. One to `settle` is part of a further round of every cell.
   */
  purpose?: "confirm" | "settle";
}

/** Raise it when a change to hearing, timing or the checks would move the results of an unchanged agent. */
export const METHOD = 1;

/** How a run was asked for, by which the same command finds it again. */
export interface Launch {
  /** The options that choose and weigh its calls, by name. */
  options: Record<string, string>;
  /** The runs that are held together, this one first, each with a digest of its agent's settings. */
  arms: { runId: string; settings: string }[];
  /** The stored run that it is compared with. */
  baselineRunId?: string;
}

/** A set of calls with all inputs pinned. Plain JSON. */
export interface Run {
  id: string;
  /** ISO 8601. */
  startedAt: string;
  endedAt?: string;
  /** `running` is also what a killed process leaves behind. */
  status: "running" | "finished" | "interrupted";
  /** Its calls are from `sidetone import` or `sidetone replay`. They are in no figure of simulated calls. */
  origin?: "imported" | "replayed";
  replay?: Replay;
  /** What an import could not take. */
  refused?: Refusal[];
  /** Each time that it was resumed. */
  resumedAt?: string[];
  /** Oldest first. The requirements, method, recogniser and judge here are those of the last. */
  reassessments?: Reassessment[];
  /** Absent on a live baseline and its control. */
  launch?: Launch;
  rigVersion: string;
  /** The rig's `METHOD`. Absent means 1. */
  method?: number;
  /** Its planned calls are a screen, after which suspects get fresh repeats. */
  screens?: true;
  /** Absent on a run that is neither a quick check nor a full one. */
  kind?: "quick" | "full";
  /** Present on a quick check. */
  choice?: Choice;
  /** It was called only to be set against another run. */
  liveBaseline?: true;
  seed: number;
  concurrency: number;
  /** The whole pack, including scenarios that were not selected. */
  pack: Pack;
  /** `channels` holds the selected ones. `fingerprint` has the SHA-256 of each file, by its path from the agent file. */
  agent: { name: string; version: string; channels: ChannelSummary[]; fingerprint?: Record<string, string> };
  /** The agent's channels that were not selected. */
  unselectedChannels: string[];
  /** Absent when the run needed no speech. */
  speech?: { recogniser: string; synthesiser: string };
  /** The names of the chat models that the run could use. */
  models?: { caller?: string; judge?: string };
  /** What the run asked of speech services and models. */
  usage?: Usage[];
  /** Whether the pack's rules or a real back end answered the agent's tools. */
  world: "simulated" | "connected" | "none";
  requested: RequestedCall[];
  leftOut: LeftOut[];
  sweep?: Sweep;
}

/** An attempt with its newest hearing and assessment. */
export interface Attempt {
  log: CallLog;
  hearing: Hearing;
  assessment: Assessment;
  /** Absolute paths. `recording` is stereo, caller left and agent right. `sent` is there when the line changed the caller's audio. */
  audio?: { recording: string; sent?: string };
  /** An absolute path. Present with `log.network`. */
  pcap?: string;
  /** In place of `audio` and `pcap`, once they are gone. */
  removal?: Removal;
  /** Which of the attempt's assessments this is. Absent means 1. */
  assessmentNumber?: number;
  /** Of this assessment and earlier ones, oldest first. */
  reviews?: Review[];
}

export interface Removal {
  by: "prune" | "export";
  /** ISO 8601. */
  at: string;
}

/** An attempt that was cut short because the run stopped. It says nothing of the agent, and is in no figure. */
export interface Interruption {
  attempt: number;
  /** ISO 8601. */
  startedAt: string;
  /** Present when the rig hung up and stored it, as after Ctrl-C. A kill leaves none. */
  kept?: Attempt;
}

/** Its last attempt is the one that counts. It has none if the run stopped before it finished. */
export interface CallResult extends RequestedCall {
  attempts: Attempt[];
  /** They are numbered along with `attempts`. One that was hung up stays there until another is stored. */
  interruptions?: Interruption[];
}

export interface RunResult {
  run: Run;
  /** One for each requested call, in order. */
  calls: CallResult[];
  /** The newest in which this run is the candidate. */
  comparison?: StoredComparison;
}
