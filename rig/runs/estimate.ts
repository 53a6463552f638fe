import type { AgentSpec } from "../model/agent.ts";
import type { CallJob } from "../model/call.ts";
import { distinct, groupBy, sum } from "../model/collections.ts";
import type { PastRun } from "../model/history.ts";
import { REMOTE_CALLS_PER_MINUTE } from "./bill-guard.ts";
import { dialGapMs } from "./execute.ts";
import { type Length, lengthsFrom } from "./forecast.ts";
import { stagesOf } from "./stages.ts";

export interface EstimateInputs {
  arms: { jobs: CallJob[]; agent: Pick<AgentSpec, "world">; callsPerMinute?: number }[];
  concurrency: number;
  /** Newest first. */
  history: PastRun[];
}

export interface Estimate {
  /** From the start of the run to its last planned call's end. */
  lengthMs: number;
  /** Calls, by where their lengths came from. */
  basis: Record<Length["from"], number>;
  /** The channels whose calls cannot overlap. */
  oneAtATime: string[];
}

/** One run's calls on one channel. */
interface Lane {
  /** Last first. */
  queue: { job: CallJob; order: number }[];
  readyMs: number;
  gapMs: number;
  hasStarted: boolean;
  /** How many of its calls have the world to themselves. */
  alone: "none" | "first" | "all";
}

export function estimateOf({ arms, concurrency, history }: EstimateInputs): Estimate {
  const jobs = arms.flatMap((arm) => arm.jobs);
  const basis = { scenario: 0, others: 0, guess: 0 };
  const lengthOf = lengthsFrom(history);
  const countedMs = (job: CallJob) => {
    const { ms, from } = lengthOf(job);
    basis[from]++;
    return ms;
  };
  const stages = stagesOf(jobs, concurrency).map((stage) => {
    const own = arms.map((arm) => ({ ...arm, jobs: arm.jobs.filter(stage.has) }));
    return playStage({ arms: own, concurrency: stage.concurrency, history }, countedMs);
  });
  const hasVoice = jobs.some(({ channel }) => channel.rung !== "text");
  return {
    lengthMs: setUpMs(history, hasVoice) + sum(stages, ({ lengthMs }) => lengthMs),
    basis,
    oneAtATime: distinct(stages.flatMap(({ oneAtATime }) => oneAtATime)),
  };
}

/** Plays the calls through as `dispatch` would start them. */
function playStage({ arms, concurrency, history }: EstimateInputs, lengthMsOf: (job: CallJob) => number) {
  const lanes = arms.flatMap(({ jobs, agent, callsPerMinute }) => {
    const ordered = jobs.map((job, order) => ({ job, order }));
    return [...groupBy(ordered, ({ job }) => job.key.channel).values()].map((queue): Lane => {
      const [{ job }] = queue;
      const perMinute = callsPerMinute ?? (job.channel.local ? Number.POSITIVE_INFINITY : REMOTE_CALLS_PER_MINUTE);
      const alone = aloneOn(job, agent.world, history);
      return { queue: queue.reverse(), readyMs: 0, gapMs: 60_000 / perMinute, hasStarted: false, alone };
    });
  });
  const oneAtATime = lanes.flatMap(({ alone, queue: [first] }) => (alone === "all" && first?.job.key.channel) || []);
  const placesFreeMs: number[] = Array(concurrency).fill(0);
  let [worldFreeMs, nextDialMs] = [0, 0];
  const isAlone = ({ alone, hasStarted }: Lane) => alone === "all" || (alone === "first" && !hasStarted);
  const startOf = (lane: Lane) => Math.max(placesFreeMs[0] ?? 0, lane.readyMs, isAlone(lane) ? worldFreeMs : 0);
  const orderOf = ({ queue }: Lane) => queue.at(-1)?.order ?? 0;
  for (;;) {
    const [lane] = lanes
      .filter(({ queue }) => queue.length > 0)
      .sort((a, b) => startOf(a) - startOf(b) || orderOf(a) - orderOf(b));
    const job = lane?.queue.pop()?.job;
    if (!lane || !job) break;
    const startMs = startOf(lane);
    const isVoice = job.channel.rung !== "text";
    const dialMs = isVoice ? Math.max(startMs, nextDialMs) : startMs;
    if (isVoice) nextDialMs = dialMs + dialGapMs(concurrency);
    const endMs = dialMs + lengthMsOf(job);
    const holdsUpLane = isAlone(lane) || (!job.channel.local && !lane.hasStarted);
    if (isAlone(lane)) worldFreeMs = endMs;
    lane.readyMs = Math.max(startMs + lane.gapMs, holdsUpLane ? endMs : 0);
    lane.hasStarted = true;
    placesFreeMs.shift();
    placesFreeMs.splice(placesFreeMs.findLastIndex((each) => each <= endMs) + 1, 0, endMs);
  }
  return { lengthMs: placesFreeMs.at(-1) ?? 0, oneAtATime };
}

/** A world's port has to learn that a channel's requests name their call. The last run shows whether it did. */
function aloneOn(job: CallJob, world: AgentSpec["world"], history: PastRun[]): Lane["alone"] {
  if (!job.world) return "none";
  if (world?.backEnd?.keepsCallsApart === false) return "all";
  if (job.portless || world?.identifiesCalls) return "none";
  const last = history
    .map(({ calls }) => calls.filter(({ key }) => key.channel === job.key.channel))
    .find((calls) => calls.length > 1 || calls.some(({ tools }) => tools.length > 0));
  return last?.every(({ alone }) => alone) ? "all" : "first";
}

/** The least that a run of the same sort has taken to dial, since a first run also fills the caches. */
function setUpMs(history: PastRun[], hasVoice: boolean): number {
  const waitsMs = history
    .filter(({ speech }) => (speech !== undefined) === hasVoice)
    .flatMap((run) => run.calls.map(({ startedAt }) => Date.parse(startedAt) - Date.parse(run.startedAt)));
  return waitsMs.length > 0 ? waitsMs.reduce((a, b) => Math.min(a, b)) : 0;
}
