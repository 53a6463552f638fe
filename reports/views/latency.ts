import type { Run } from "../../rig/model/run.ts";
import { count, duration } from "../../rig/model/wording.ts";
import type { FinishedCall } from "./call-facts.ts";
import { channelsByRung } from "./ladder.ts";

/** Over the `replyMs` of each call's last attempt. Percentiles are by nearest rank, and null with too few replies. */
export interface ChannelLatency {
  channel: string;
  count: number;
  p50Ms: number | null;
  p95Ms: number | null;
  maxMs: number | null;
}

/** With fewer, the 95th percentile is only the maximum under another name. */
export const MIN_REPLIES_FOR_P95 = 20;
/** A playout buffer hides less than this. */
const NOTABLE_LATE_MS = 40;

export function latencyOf(run: Run, calls: FinishedCall[]): ChannelLatency[] {
  return channelsByRung(run).map(({ name }) => {
    const replies = calls
      .filter(({ key }) => key.channel === name)
      .flatMap(({ hearing }) => hearing.turns)
      .flatMap((turn) => (turn.speaker === "agent" && turn.replyMs !== undefined ? [Math.round(turn.replyMs)] : []))
      .sort((a, b) => a - b);
    const percentile = (rank: number) => replies[Math.ceil((rank * replies.length) / 100) - 1] ?? null;
    return {
      channel: name,
      count: replies.length,
      p50Ms: percentile(50),
      p95Ms: replies.length >= MIN_REPLIES_FOR_P95 ? percentile(95) : null,
      maxMs: percentile(100),
    };
  });
}

/** A sentence on the rig's own timing, when it was bad enough to colour the figures. */
export function latenessOf(calls: FinishedCall[]): string | undefined {
  const late = calls.map(({ log }) => log.health.maxLateMs).filter((lateMs) => lateMs >= NOTABLE_LATE_MS);
  if (late.length === 0) return undefined;
  const worst = duration(late.reduce((a, b) => Math.max(a, b)));
  return `The rig itself ran late in ${late.length} of ${count(calls.length, "call")}, by up to ${worst}, so their times are less sure. Lower --concurrency or use a quieter machine.`;
}
