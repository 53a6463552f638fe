import type { ChannelSummary } from "../model/agent.ts";
import type { CallJob } from "../model/call.ts";
import { groupBy, sum } from "../model/collections.ts";
import type { PastCall, PastRun } from "../model/history.ts";
import { changesIn, stepsIn } from "../model/steps.ts";

/** A step of the caller's and the agent's answer to it, or a greeting. */
const EXCHANGE_MS = 7000;
const TEXT_EXCHANGE_MS = 1500;
/** A line that a copilot overhears, which takes as long in text as in speech. */
const BEAT_MS = 2500;

export interface Length {
  ms: number;
  /** Where it comes from: earlier calls of that `scenario`, those of `others` on that rung, or the steps alone. */
  from: "scenario" | "others" | "guess";
}

/** What a run will ask of one channel. */
export interface Forecast {
  channel: ChannelSummary;
  calls: number;
  likelyMs: number;
  /** If every call runs to the pack's limit. */
  mostMs: number;
}

export function forecastOf(jobs: CallJob[], lengthOf: (job: CallJob) => Length): Forecast[] {
  return [...groupBy(jobs, ({ channel }) => `${channel.name} ${channel.address}`).values()].map((own) => ({
    channel: own[0].channel,
    calls: own.length,
    likelyMs: sum(own, (job) => lengthOf(job).ms),
    mostMs: sum(own, ({ limits }) => limits.callMs),
  }));
}

/** How long a call is likely to take, by the stored calls that are most like it. */
export function lengthsFrom(history: PastRun[]): (job: CallJob) => Length {
  const timed = history.flatMap(({ calls }) => calls).filter(({ heldMs }) => heldMs !== undefined);
  const meansBy = (keyOf: (call: Pick<PastCall, "key" | "rung">) => string) => {
    const groups = [...groupBy(timed, keyOf)];
    const means = new Map(groups.map(([key, own]) => [key, sum(own, ({ heldMs = 0 }) => heldMs) / own.length]));
    return ({ key, channel }: CallJob) => means.get(keyOf({ key, rung: channel.rung }));
  };
  const tiers = [
    ["scenario", meansBy(({ key }) => `${key.scenario} ${key.channel}`)],
    ["scenario", meansBy(({ key, rung }) => `${key.scenario} ${rung}`)],
    ["others", meansBy(({ rung }) => rung)],
  ] as const;
  return (job) => {
    for (const [from, meanOf] of tiers) {
      const ms = meanOf(job);
      if (ms !== undefined) return { ms, from };
    }
    return { ms: guessMs(job), from: "guess" };
  };
}

function guessMs({ channel, caller, limits }: CallJob): number {
  if (caller.conversation) {
    const { script, tailMs } = caller.conversation;
    const endMs = script.reduce(
      (ms, beat) => Math.max(ms, (beat.atMs ?? ms) + (beat.kind === "pause" ? beat.lengthMs : BEAT_MS)),
      0,
    );
    return endMs + tailMs;
  }
  const exchangeMs = channel.rung === "text" ? TEXT_EXCHANGE_MS : EXCHANGE_MS;
  const stepsMs = sum(stepsIn(caller), (step) => exchangeMs + (step.kind === "silence" ? step.lengthMs : 0));
  const holdsMs = sum(changesIn(caller).flat(), (each) => (each.kind === "hold" ? each.lengthMs : 0));
  return Math.min(limits.callMs, exchangeMs + stepsMs + holdsMs);
}
