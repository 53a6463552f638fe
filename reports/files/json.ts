import { relative, sep } from "node:path";
import { type Landing, landingsOf } from "../../rig/measure/injections.ts";
import { lineOfEvent } from "../../rig/measure/telephony.ts";
import { measureTurns, type TurnMeasures } from "../../rig/measure/turns.ts";
import type { TurnVerdict } from "../../rig/model/assessment.ts";
import type { ToolEvent } from "../../rig/model/call.ts";
import type { Turn } from "../../rig/model/hearing.ts";
import type { CallResult, Run, RunResult } from "../../rig/model/run.ts";
import { type Apart, apartOf, callVerdict, lastAttempt } from "../../rig/model/run-verdict.ts";
import type { TelephonyEvent } from "../../rig/model/telephony.ts";
import { anchorOf } from "../views/call-facts.ts";
import { type CheckView, channelOf, NEVER_RUN_REASON } from "../views/call-view.ts";
import { rounded } from "../views/figures.ts";
import type { Problem } from "../views/problems.ts";
import { callDispute, withDisputes } from "../views/reviews.ts";
import { runView } from "../views/run-view.ts";
import { isTelephony } from "../views/telephony-moments.ts";
import { saturatedMs } from "../views/turn-notes.ts";
import { cardReport } from "./card-report.ts";
import { jsonPieces } from "./json-pieces.ts";
import { networkReport } from "./network-report.ts";
import { replayReport } from "./replay.ts";
import type { CallReport, CheckReport, ProblemReport, RunReport, ToolReport, TurnReport } from "./run-report.ts";
import { worldReport } from "./world-report.ts";

/** Recordings and pcaps are given as paths from `jsonFolder`. */
export function toJson(result: RunResult, jsonFolder: string): RunReport {
  return runReport(result, [...callReports(result, jsonFolder)]);
}

/** The same as the text of a file, a call at a time. */
export function* jsonFile(result: RunResult, jsonFolder: string): Generator<string> {
  yield* jsonPieces((calls) => runReport(result, calls), callReports(result, jsonFolder), 2);
  yield "\n";
}

function* callReports({ run, calls }: RunResult, jsonFolder: string): Generator<CallReport> {
  for (const call of calls) yield callReport(run, call, (file) => relative(jsonFolder, file).replaceAll(sep, "/"));
}

function runReport(result: RunResult, calls: CallReport[]): RunReport {
  const { run } = result;
  const { conclusion, problems, latency, measures, notChecked, sweep, load, choice, apart, consistency } =
    runView(result);
  const apartReport = (wanted: Apart) => {
    const view = apart.find(({ kind }) => kind === wanted);
    if (!view) return null;
    const { verdict, counts } = view.conclusion;
    return { verdict, counts, problems: view.problems.map(problemReport) };
  };
  const channels = run.agent.channels.map(({ name, rung, protocol, address, local }) => ({
    name,
    rung,
    protocol,
    address,
    local,
  }));
  return {
    format: 1,
    run: {
      id: run.id,
      verdict: conclusion.verdict,
      status: run.status,
      origin: run.origin ?? "simulated",
      refused: run.refused ?? [],
      startedAt: run.startedAt,
      endedAt: run.endedAt ?? null,
      resumedAt: run.resumedAt ?? [],
      reassessedAt: run.reassessments?.map(({ at }) => at) ?? [],
      rigVersion: run.rigVersion,
      seed: run.seed,
      pack: run.pack.name,
      agent: { name: run.agent.name, version: run.agent.version, channels, fingerprint: run.agent.fingerprint ?? null },
      speech: run.speech ?? null,
      models: { caller: run.models?.caller ?? null, judge: run.models?.judge ?? null },
      usage: run.usage ?? [],
      world: run.world,
      kind: run.kind ?? null,
      choice: run.choice && choice ? { ...run.choice, leftOut: choice.leftOut } : null,
      counts: conclusion.counts,
      holdout: apartReport("holdout"),
      exploratory: apartReport("exploratory"),
      consistency: consistency ?? null,
      problems: problems.map(problemReport),
      latency,
      measures,
      sweep: sweep ?? null,
      load: load ?? null,
      leftOut: run.leftOut,
      notChecked,
    },
    calls,
    comparison: result.comparison ?? null,
    ...(run.replay && { replay: replayReport(result) }),
  };
}

function problemReport({ title, requirement, critical, lowest, callIds }: Problem): ProblemReport {
  const rungs = lowest.map(({ rung, layer }) => ({ rung, layer: layer ?? null }));
  return { title, requirement: requirement ?? null, critical, lowest: rungs, calls: callIds };
}

export function callReport(run: Run, call: CallResult, locate: (file: string) => string): CallReport {
  const { scenario, channel, style, line, repeat } = call.key;
  const attempt = lastAttempt(call);
  const { log, hearing, assessment, audio, pcap } = attempt ?? {};
  const measures = log && hearing ? measureTurns(log, hearing) : [];
  const host = log?.health.host;
  const pathTo = (file?: string) => (file ? locate(file) : null);
  return {
    ...{ id: call.id, scenario, channel, rung: channelOf(run, call).rung, style, line, repeat },
    purpose: call.purpose ?? null,
    apart: apartOf(run.pack.scenarios.find(({ id }) => id === scenario)) ?? null,
    attempts: call.attempts.length,
    interruptions: call.interruptions?.map(({ attempt, startedAt }) => ({ attempt, startedAt })) ?? [],
    workers: everyAttempt(call)
      .flatMap(({ log }) => (log.worker ? { attempt: log.attempt, ...log.worker } : []))
      .sort((a, b) => a.attempt - b.attempt),
    verdict: callVerdict(call),
    cause: assessment ? (assessment.cause ?? null) : "rig",
    reason: assessment?.reason ?? NEVER_RUN_REASON,
    endedBy: log?.ending.by ?? null,
    ending: log ? { reason: log.ending.reason, detail: log.ending.detail, atMs: Math.round(log.ending.atMs) } : null,
    hangUpCause: log?.ending.cause ?? null,
    recording: pathTo(audio?.recording),
    sentRecording: pathTo(audio?.sent),
    pcap: pathTo(pcap),
    audioRemoved: attempt?.removal ?? null,
    network: attempt ? networkReport(attempt) : null,
    maxLateMs: log ? Math.round(log.health.maxLateMs) : null,
    host: host ? { busyShare: rounded(host.busyShare, 2), saturatedMs: Math.round(saturatedMs(host)) } : null,
    injections: hearing ? landingsOf(hearing).map(landingReport) : [],
    turns: (hearing?.turns ?? []).map((turn, index) => ({
      ...turnReport(turn, assessment?.turnVerdicts[index] ?? "unchecked"),
      ...measuresReport(measures[index]),
    })),
    checks: attempt ? withDisputes(attempt).map(checkReport) : [],
    dispute: (attempt && callDispute(attempt)) ?? null,
    reviews: reviewsReport(call),
    telephony: log?.events.filter(isTelephony).map(telephonyReport) ?? [],
    tools: log?.events.filter((event) => event.type === "tool").map(toolReport) ?? [],
    ...worldReport(log),
    ...cardReport(log),
  };
}

const whole = (ms: number | undefined) => (ms === undefined ? undefined : Math.round(ms));

function turnReport(turn: Turn, verdict: TurnVerdict): TurnReport {
  const common = {
    speaker: turn.speaker,
    startMs: Math.round(turn.startMs),
    endMs: Math.round(turn.endMs),
    text: turn.text,
  };
  if (turn.speaker === "caller") {
    const interrupt = turn.interrupt && { meantAtMs: whole(turn.interrupt.meantAtMs), landed: turn.interrupt.landed };
    return { ...common, role: turn.role, interrupt, verdict };
  }
  const { intended, replyMs, yieldMs, talkedOver } = turn;
  return { ...common, intended, replyMs: whole(replyMs), yieldMs: whole(yieldMs), talkedOver, verdict };
}

const DECIMALS: Partial<Record<string, number>> = { levelDb: 1, clippedShare: 4 };

function measuresReport(measures: TurnMeasures = {}): TurnMeasures {
  const entries = Object.entries(measures).filter(([, value]) => value !== undefined);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, typeof value === "number" ? rounded(value, DECIMALS[key]) : value]),
  );
}

function landingReport({ meantAtMs, atMs, ...rest }: Landing): Landing {
  return { ...rest, meantAtMs: meantAtMs && Math.round(meantAtMs), atMs: atMs && Math.round(atMs) };
}

function everyAttempt({ interruptions = [], attempts }: CallResult) {
  return [...interruptions.flatMap(({ kept }) => kept ?? []), ...attempts];
}

function reviewsReport(call: CallResult): CallReport["reviews"] {
  return everyAttempt(call).flatMap((attempt) =>
    (attempt.reviews ?? []).map(({ callId, ...review }) => ({
      ...review,
      current: attempt === lastAttempt(call) && review.assessment === (attempt.assessmentNumber ?? 1),
    })),
  );
}

function checkReport(check: CheckView): CheckReport {
  const { requirement, expect, critical, feedback, outcome, cause = null, reason } = check;
  const { turn = null, atMs } = anchorOf(check);
  const judged = check.judged ?? null;
  return {
    requirement,
    expect,
    critical,
    feedback,
    outcome,
    cause,
    reason,
    turn,
    atMs: whole(atMs) ?? null,
    judged,
    dispute: check.dispute ?? null,
  };
}

function telephonyReport(event: TelephonyEvent): CallReport["telephony"][number] {
  const times = { atMs: Math.round(event.atMs), ...("endMs" in event && { endMs: Math.round(event.endMs) }) };
  return { ...event, ...times, text: lineOfEvent(event) };
}

function toolReport({ tool, atMs, endMs, args, status, result }: ToolEvent): ToolReport {
  return { tool, atMs: Math.round(atMs), endMs: Math.round(endMs), args, status, result };
}
