import { lostIn } from "../../rig/checks/timing.ts";
import { BUSY_SHARE } from "../../rig/compare/doubts.ts";
import type { CallResult, RunResult } from "../../rig/model/run.ts";
import { type FinishedCall, finishedCalls } from "./call-facts.ts";
import { rounded, type Spread, spreadOf } from "./figures.ts";
import { NOTABLE_LATE_MS } from "./latency.ts";
import { type LoadFinding, loadFindingOf } from "./load-finding.ts";
import { pointView, type SweepPointView } from "./sweep.ts";

/** The calls of a load test on one channel, with `value` of them asked for at once. */
export interface LoadLevel extends SweepPointView {
  /** The undecided calls for which nothing was listening. */
  unconnected: number;
  /** Calls that took more than one attempt. All else here is of the last. */
  retried: number;
  /** The calls that were in fact live at once: the most, and as many as a live call met on average. */
  live: { peak: number; mean: number };
  /** Whether the world took some of them one at a time. */
  heldAlone: boolean;
  replyMs: Spread;
  /** The same, less all that the rig or a machine that it shares with the agent could have added. */
  leastReplyMs: Spread;
  /** One value for each call. */
  rigLateMs: Spread;
  /** The median over calls. Null when they were too short to tell. */
  hostBusyShare: number | null;
  /** What may have spoiled its figures: the rig's lateness, or a full machine that the agent shares. */
  strain: "late" | "busy" | null;
}

export interface LoadSeries extends LoadFinding {
  channel: string;
  levels: LoadLevel[];
}

/** One series for each channel. Undefined unless the run is a sweep of concurrency. */
export function loadView({ run, calls }: RunResult): LoadSeries[] | undefined {
  if (run.sweep?.kind !== "concurrency") return undefined;
  const { points } = run.sweep;
  return run.agent.channels.flatMap(({ name, local }) => {
    const own = calls.filter(({ key }) => key.channel === name);
    const levels = points.map(({ value, line }) =>
      levelOf(value, { run, calls: own.filter(({ key }) => key.line === line) }, local),
    );
    return own.length > 0 ? { channel: name, ...loadFindingOf(levels), levels } : [];
  });
}

function levelOf(value: number, result: RunResult, isLocal: boolean): LoadLevel {
  const finished = finishedCalls(result);
  const connected = finished.filter(({ log }) => log.ending.by !== undefined);
  const replies = connected.flatMap(repliesIn);
  const rigLateMs = spreadOf(connected.map(({ log }) => log.health.maxLateMs));
  const hostBusyShare = spreadOf(
    connected.flatMap(({ log }) => log.health.host?.busyShare ?? []),
    2,
  ).p50;
  const isBusy = isLocal && (hostBusyShare ?? 0) > BUSY_SHARE;
  return {
    ...pointView(value, result.calls, "concurrency"),
    unconnected: finished.filter(({ log }) => log.ending.reason === "unreachable").length,
    retried: result.calls.filter(({ attempts }) => attempts.length > 1).length,
    live: liveIn(result.calls),
    heldAlone: finished.filter(({ log }) => log.pace?.alone).length > 1,
    replyMs: spreadOf(replies.map(({ replyMs }) => replyMs)),
    leastReplyMs: spreadOf(replies.map(({ leastMs }) => leastMs)),
    rigLateMs,
    hostBusyShare,
    strain: isBusy ? "busy" : (rigLateMs.p50 ?? 0) >= NOTABLE_LATE_MS ? "late" : null,
  };
}

function repliesIn({ log, hearing }: FinishedCall) {
  return hearing.turns.flatMap((turn) => {
    if (turn.speaker !== "agent" || turn.replyMs === undefined) return [];
    const { startMs, replyMs } = turn;
    return {
      replyMs,
      leastMs: replyMs - lostIn({ startMs: startMs - replyMs, endMs: startMs }, { record: log }).lostMs,
    };
  });
}

/** Each attempt counts from its dialling, for as long as it was connected. */
function liveIn(calls: CallResult[]): LoadLevel["live"] {
  const changes = calls
    .flatMap(({ attempts }) => attempts)
    .flatMap(({ log: { startedAt, ending } }) => [
      { atMs: Date.parse(startedAt), by: 1 },
      { atMs: Date.parse(startedAt) + (ending.by ? ending.atMs : 0), by: -1 },
    ])
    .sort((a, b) => a.atMs - b.atMs || a.by - b.by);
  let [live, peak, lastMs, callMs, weighedMs] = [0, 0, 0, 0, 0];
  for (const { atMs, by } of changes) {
    callMs += live * (atMs - lastMs);
    weighedMs += live * live * (atMs - lastMs);
    [live, lastMs] = [live + by, atMs];
    peak = Math.max(peak, live);
  }
  return { peak, mean: callMs > 0 ? rounded(weighedMs / callMs, 1) : 0 };
}
