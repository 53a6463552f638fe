import type { Run } from "../../rig/model/run.ts";
import { count, duration } from "../../rig/model/wording.ts";
import type { FinishedCall } from "./call-facts.ts";
import { spreadOf } from "./figures.ts";
import { channelsByRung } from "./ladder.ts";

/** Over the `replyMs` of each call's last attempt. Percentiles are by nearest rank, and null with too few replies. */
export interface ChannelLatency {
  channel: string;
  count: number;
  p50Ms: number | null;
  p95Ms: number | null;
  maxMs: number | null;
}

/** A playout buffer hides less than this. */
const NOTABLE_LATE_MS = 40;

export function latencyOf(run: Run, calls: FinishedCall[]): ChannelLatency[] {
  return channelsByRung(run).map(({ name }) => {
    const replies = calls
      .filter(({ key }) => key.channel === name)
      .flatMap(({ hearing }) => hearing.turns)
      .flatMap((turn) => (turn.speaker === "agent" ? (turn.replyMs ?? []) : []));
    const { count, p50, p95, max } = spreadOf(replies);
    return { channel: name, count, p50Ms: p50, p95Ms: p95, maxMs: max };
  });
}

/** A sentence on the rig's own timing, when it was bad enough to colour the figures. */
export function latenessOf(calls: FinishedCall[]): string | undefined {
  const late = calls.map(({ log }) => log.health.maxLateMs).filter((lateMs) => lateMs >= NOTABLE_LATE_MS);
  if (late.length === 0) return undefined;
  const worst = duration(late.reduce((a, b) => Math.max(a, b)));
  return `The rig itself ran late in ${late.length} of ${count(calls.length, "call")}, by up to ${worst}, so their times are less sure. Lower --concurrency or use a quieter machine.`;
}
