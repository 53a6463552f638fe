import type { Landing } from "../../rig/measure/injections.ts";
import type { TurnMeasures } from "../../rig/measure/turns.ts";
import type { ChannelSummary, Rung } from "../../rig/model/agent.ts";
import type { CallVerdict, CheckOutcome, TurnVerdict } from "../../rig/model/assessment.ts";
import type { CallKey, EndReason, WorkerNote } from "../../rig/model/call.ts";
import type { Choice } from "../../rig/model/choice.ts";
import type { StoredComparison } from "../../rig/model/comparison.ts";
import type { Cause } from "../../rig/model/errors.ts";
import type { Judged } from "../../rig/model/judgement.ts";
import type { DisputeState, Review } from "../../rig/model/review.ts";
import type { LeftOut, Removal, RequestedCall, Run } from "../../rig/model/run.ts";
import type { Apart } from "../../rig/model/run-verdict.ts";
import type { HangUpCause, TelephonyEvent } from "../../rig/model/telephony.ts";
import type { Usage } from "../../rig/model/usage.ts";
import type { Json } from "../../rig/model/values.ts";
import type { Counts } from "../views/conclusion.ts";
import type { Consistency } from "../views/consistency.ts";
import type { ChannelLatency } from "../views/latency.ts";
import type { LoadSeries } from "../views/load.ts";
import type { ChannelMeasures } from "../views/measures.ts";
import type { Gap } from "../views/not-checked.ts";
import type { SweepView } from "../views/sweep.ts";
import type { NetworkReport } from "./network-report.ts";
import type { ReplayReport } from "./replay.ts";
import type { WorldReport } from "./world-report.ts";

/** What `--json` writes. Times are whole milliseconds from the start of a call's recording. Later releases may add fields and values. */
export interface RunReport {
  format: 1;
  /** Only from `sidetone replay`. */
  replay?: ReplayReport;
  run: {
    id: string;
    verdict: CallVerdict;
    status: Run["status"];
    origin: "simulated" | "imported" | "replayed";
    /** What an import could not take. */
    refused: NonNullable<Run["refused"]>;
    startedAt: string;
    endedAt: string | null;
    resumedAt: string[];
    reassessedAt: string[];
    rigVersion: string;
    seed: number;
    pack: string;
    agent: { name: string; version: string; channels: ChannelSummary[]; fingerprint: Record<string, string> | null };
    speech: { recogniser: string; synthesiser: string } | null;
    models: { caller: string | null; judge: string | null };
    /** What the run asked of speech services and models. */
    usage: Usage[];
    /** What answered the agent's tools: the pack's rules, a real back end, or nothing that the rig could see. */
    world: Run["world"];
    /** Null on a run that is neither. A quick check's `passed` speaks only for the scenarios that it chose. */
    kind: NonNullable<Run["kind"]> | null;
    /** Of a quick check: why each scenario was chosen, and the ids of the others. */
    choice: (Choice & { leftOut: string[] }) | null;
    /** Of the calls that gate: all but the exploratory ones. So are `verdict`, `problems` and the measures. */
    counts: Counts;
    holdout: ApartReport | null;
    exploratory: ApartReport | null;
    consistency: Consistency | null;
    problems: ProblemReport[];
    latency: ChannelLatency[];
    measures: ChannelMeasures[];
    sweep: SweepView | null;
    /** Of a sweep of concurrency: one series for each channel. */
    load: LoadSeries[] | null;
    leftOut: LeftOut[];
    notChecked: Gap[];
  };
  calls: CallReport[];
  /** The newest in which this run is the candidate. */
  comparison: StoredComparison | null;
}

export interface ApartReport {
  verdict: CallVerdict;
  counts: Counts;
  problems: ProblemReport[];
}

export interface ProblemReport {
  title: string;
  /** Null when the problem is the way the calls ended. */
  requirement: string | null;
  critical: boolean;
  /** Two when `sip` and `webrtc` both fail and nothing beneath them does. `layer` is null while the rung is only a lead. */
  lowest: { rung: Rung; layer: string | null }[];
  /** Call ids. */
  calls: string[];
}

/** A call's last attempt. One that never finished has no attempts, and is an `error` of the `rig`. */
export interface CallReport extends CallKey, WorldReport {
  id: string;
  rung: Rung;
  /** Null on a planned call. One to `confirm` is a fresh repeat of a suspect, and so no fair sample of the run. */
  purpose: NonNullable<RequestedCall["purpose"]> | null;
  /** Null unless its scenario is one of these. */
  apart: Apart | null;
  attempts: number;
  /** Attempts that a stop of the run cut short. They are not among `attempts`. */
  interruptions: { attempt: number; startedAt: string }[];
  /** Who held each attempt. Empty in a run with no queue. */
  workers: (WorkerNote & { attempt: number })[];
  verdict: CallVerdict;
  cause: Cause | null;
  reason: string;
  endedBy: "caller" | "agent" | null;
  ending: { reason: EndReason; detail: string; atMs: number } | null;
  /** As the side that hung up gave it. */
  hangUpCause: HangUpCause | null;
  /** A stereo WAV, caller left and agent right, as a path from the JSON file's folder. */
  recording: string | null;
  /** A mono WAV of the caller as the agent heard it, when the line changed that. */
  sentRecording: string | null;
  /** The call's packets, as a path like `recording`. Both are null on channels with no packets. */
  pcap: string | null;
  /** Why and when the recordings and the pcap were removed, after which their paths are null. */
  audioRemoved: Removal | null;
  network: NetworkReport | null;
  /** The furthest that the rig's own clock ran behind. */
  maxLateMs: number | null;
  /** The share of the processor time in use during the call, and for how long all of it was. */
  host: { busyShare: number; saturatedMs: number } | null;
  injections: Landing[];
  turns: TurnReport[];
  checks: CheckReport[];
  /** Null unless the assessment was disputed as a whole. */
  dispute: DisputeState | null;
  /** Of every attempt. `current` ones are of the assessment that is reported here. */
  reviews: (Omit<Review, "callId"> & { current: boolean })[];
  /** Holds, changes, transfers, ringing and the voicemail's beep, each with a sentence. */
  telephony: (TelephonyEvent & { text: string })[];
  tools: ToolReport[];
  /** Only in a copilot's call: each wording of each card, for as long as it was up. */
  cards?: CardReport[];
}

export interface CardReport {
  /** Counts from 1. `id` is the copilot's own. */
  card: number;
  id: string;
  title: string | null;
  text: string;
  action: string | null;
  startMs: number;
  endMs: number;
  fate: "withdrawn" | "changed" | "stayed";
}

export interface TurnReport extends TurnMeasures {
  speaker: "caller" | "agent";
  /** In a copilot's call, where both people are `caller`. */
  role?: "customer" | "representative";
  startMs: number;
  endMs: number;
  /** For the agent, what was heard. */
  text: string;
  intended?: string;
  replyMs?: number;
  yieldMs?: number;
  talkedOver?: "on-purpose" | "by-accident";
  /** On a caller's turn that was meant to interrupt. */
  interrupt?: { meantAtMs?: number; landed: boolean };
  verdict: TurnVerdict;
}

export interface CheckReport {
  requirement: string;
  expect: string;
  critical: boolean;
  feedback: boolean;
  outcome: CheckOutcome;
  cause: Cause | null;
  reason: string;
  /** Indexes `turns`. */
  turn: number | null;
  atMs: number | null;
  /** Null unless a model had a part in the outcome. */
  judged: Judged | null;
  /** Null unless this result was itself disputed. */
  dispute: DisputeState | null;
}

export interface ToolReport {
  tool: string;
  atMs: number;
  endMs: number;
  args: Json;
  status: number;
  result: Json;
}
