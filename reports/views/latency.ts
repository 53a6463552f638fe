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
export const NOTABLE_LATE_MS = 40;

/** Each `replyMs` on a channel. */
export interface ChannelReplies {
  channel: string;
  replies: number[];
}

export function repliesOf(run: Run, calls: FinishedCall[]): ChannelReplies[] {
  return channelsByRung(run).map(({ name }) => ({
    channel: name,
    replies: calls
      .filter(({ key }) => key.channel === name)
      .flatMap(({ hearing }) => hearing.turns)
      .flatMap((turn) => (turn.speaker === "agent" ? (turn.replyMs ?? []) : [])),
  }));
}

export function latencyIn({ channel, replies }: ChannelReplies): ChannelLatency {
  const { count, p50, p95, max } = spreadOf(replies);
  return { channel, count, p50Ms: p50, p95Ms: p95, maxMs: max };
}

export function latencyOf(run: Run, calls: FinishedCall[]): ChannelLatency[] {
  return repliesOf(run, calls).map(latencyIn);
}

/** A sentence on the rig's own timing, when it was bad enough to colour the figures. */
export function latenessOf(calls: FinishedCall[]): string | undefined {
  const late = calls.map(({ log }) => log.health.maxLateMs).filter((lateMs) => lateMs >= NOTABLE_LATE_MS);
  if (late.length === 0) return undefined;
  const worst = duration(late.reduce((a, b) => Math.max(a, b)));
  return `The rig itself ran late in ${late.length} of ${count(calls.length, "call")}, by up to ${worst}, so their times are less sure. Lower --concurrency or use a quieter machine.`;
}

/** "median 810 ms, p95 1.2 s, of 64 replies". */
export function latencyInWords({ count: replies, p50Ms, p95Ms }: ChannelLatency): string {
  if (p50Ms === null) return "no reply";
  const p95 = p95Ms === null ? "" : `, p95 ${duration(p95Ms)}`;
  return `median ${duration(p50Ms)}${p95}, of ${count(replies, "reply", "replies")}`;
}
