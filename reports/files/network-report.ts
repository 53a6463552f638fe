import { firstSoundMs, lossShare, oneWayAudio } from "../../rig/measure/network.ts";
import type { Quality } from "../../rig/model/network.ts";
import type { Attempt } from "../../rig/model/run.ts";
import { rounded } from "../views/figures.ts";

/** Null stands for what is not known, which is never given as zero. Jitter and the round trip keep their decimals. */
export type NetworkReport = NonNullable<ReturnType<typeof networkReport>>;

const whole = (ms: number | undefined) => (ms === undefined ? null : Math.round(ms));
const timed = <Item extends { atMs: number }>(item: Item): Item => ({ ...item, atMs: Math.round(item.atMs) || 0 });

export function networkReport({ log, hearing }: Attempt) {
  if (!log.network) return null;
  const { fromAgent, toAgent, media, ...network } = log.network;
  return {
    placedBy: network.placedBy,
    postDialMs: whole(network.postDialMs),
    answerMs: whole(network.answerMs),
    earlyMediaMs: whole(network.earlyMediaMs),
    firstPacketMs: whole(network.firstPacketMs),
    firstSoundMs: whole(firstSoundMs(hearing)),
    codec: media.at(-1)?.codec ?? null,
    media: media.map(timed),
    fromAgent: { packets: fromAgent.packets, ...qualityReport(fromAgent.quality) },
    toAgent: {
      packets: toAgent.packets,
      ...qualityReport(toAgent.quality),
      droppedByLine: toAgent.droppedByLine,
      sentJitterMs: toAgent.sentJitterMs ?? null,
    },
    roundTripMs: network.roundTripMs ?? null,
    oneWay: oneWayAudio(log).map(({ way, startMs, endMs }) => ({
      missing: way,
      startMs: Math.round(startMs),
      endMs: Math.round(endMs),
    })),
    fullAtMs: whole(network.fullAtMs),
    sip: network.sip.map((message) => ({ ...timed(message), resent: message.resent ?? false })),
  };
}

function qualityReport(quality: Quality | undefined) {
  return {
    expected: quality?.expected ?? null,
    lost: quality?.lost ?? null,
    lossShare: quality ? rounded(lossShare(quality), 4) : null,
    jitterMs: quality?.jitterMs ?? null,
    maxJitterMs: quality?.maxJitterMs ?? null,
    estimatedMos: quality?.estimatedMos ?? null,
  };
}
