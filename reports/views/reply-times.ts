import type { Comparison } from "../../rig/model/comparison.ts";
import { quantile } from "../../rig/model/statistics.ts";
import { type ChannelLatency, type ChannelReplies, latencyIn } from "./latency.ts";

const MAX_BINS = 30;
const STEPS_MS = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000];
/** A few very slow replies share the last bin, so that they do not squeeze the rest into the first. */
const SHOWN_SHARE = 0.99;

/** How the reply times of each channel are spread, on one scale. */
export interface ReplyTimes {
  /** The width of a bin. The first starts at 0 and also holds what is less, and the last holds all that is more. */
  stepMs: number;
  channels: (ChannelLatency & { bins: number[] })[];
}

export function replyTimesOf(all: ChannelReplies[]): ReplyTimes | undefined {
  const timed = all.filter(({ replies }) => replies.length > 0);
  if (timed.length === 0) return undefined;
  const topMs = Math.max(0, ...timed.map(({ replies }) => quantile(replies, SHOWN_SHARE) ?? 0));
  const stepMs = STEPS_MS.find((each) => topMs / each < MAX_BINS) ?? Math.ceil(topMs / MAX_BINS);
  const length = Math.floor(topMs / stepMs) + 2;
  const channels = timed.map(({ channel, replies }) => {
    const bins = new Array<number>(length).fill(0);
    for (const replyMs of replies) {
      const bin = Math.min(length - 1, Math.max(0, Math.floor(replyMs / stepMs)));
      bins[bin] = (bins[bin] ?? 0) + 1;
    }
    return { ...latencyIn({ channel, replies }), bins };
  });
  return { stepMs, channels };
}

/** Each compared channel of the baseline, and then of the candidate. */
export function replyTimesOfBoth({ channels }: Comparison, baseline: ChannelReplies[], candidate: ChannelReplies[]) {
  const of = (side: ChannelReplies[], name: string, role: string) =>
    side.filter(({ channel }) => channel === name).map(({ replies }) => ({ channel: `${name}, ${role}`, replies }));
  return replyTimesOf(
    channels.flatMap(({ channel, baselineChannel }) => [
      ...of(baseline, baselineChannel, "baseline"),
      ...of(candidate, channel, "candidate"),
    ]),
  );
}
