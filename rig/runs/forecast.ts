import type { ChannelSummary } from "../model/agent.ts";
import type { CallJob } from "../model/call.ts";
import { changesIn, stepsIn } from "../model/steps.ts";

/** A step of the caller's and the agent's answer to it, or a greeting. */
const EXCHANGE_MS = 7000;

/** What a run will ask of one channel. */
export interface Forecast {
  channel: ChannelSummary;
  calls: number;
  likelyMs: number;
  /** If every call runs to the pack's limit. */
  mostMs: number;
}

export function forecastOf(jobs: CallJob[]): Forecast[] {
  const forecasts = new Map<string, Forecast>();
  for (const { channel, caller, limits } of jobs) {
    const forecast = forecasts.get(channel.name) ?? { channel, calls: 0, likelyMs: 0, mostMs: 0 };
    forecasts.set(channel.name, forecast);
    const stepsMs = stepsIn(caller).map((step) => EXCHANGE_MS + (step.kind === "silence" ? step.lengthMs : 0));
    const holdsMs = changesIn(caller).flatMap((changes) =>
      changes.map((each) => (each.kind === "hold" ? each.lengthMs : 0)),
    );
    forecast.calls++;
    forecast.likelyMs += Math.min(
      limits.callMs,
      [...stepsMs, ...holdsMs].reduce((sum, ms) => sum + ms, EXCHANGE_MS),
    );
    forecast.mostMs += limits.callMs;
  }
  return [...forecasts.values()];
}
