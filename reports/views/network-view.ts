import { firstSoundMs, lossShare, type OneWay, oneWayAudio, percent, WAY_NAMES } from "../../rig/measure/network.ts";
import { distinct } from "../../rig/model/collections.ts";
import { type MediaAgreement, type NetworkEvidence, type SipMessage, WAYS, type Way } from "../../rig/model/network.ts";
import type { Attempt } from "../../rig/model/run.ts";
import { count, duration } from "../../rig/model/wording.ts";

export interface NetworkView {
  facts: { label: string; value: string }[];
  /** A heading row, then one for each figure. Empty when no packet went either way. */
  table: string[][];
  oneWay: OneWay[];
  /** What the figures leave out, as sentences. */
  notes: string[];
  sip: SipMessage[];
  /** Each agreement, in words, for the ladder. */
  media: { atMs: number; text: string }[];
  pcap?: string;
}

const ENCRYPTIONS = { none: "not encrypted", sdes: "SRTP (SDES)", dtls: "SRTP (DTLS)" };
const NOT_KNOWN = "not known";

export function networkView({ log, hearing, pcap }: Attempt): NetworkView | undefined {
  const { network } = log;
  if (!network) return undefined;
  const { postDialMs, answerMs, earlyMediaMs, firstPacketMs, roundTripMs, media, fromAgent, toAgent } = network;
  const flowed = fromAgent.packets + toAgent.packets > 0;
  const time = (ms: number | undefined) => (ms === undefined ? undefined : duration(ms));
  const each = (word: (agreed: MediaAgreement) => string) => distinct(media.map(word)).join(", then ");
  const facts = Object.entries({
    "Post-dial delay": time(postDialMs),
    "Time to answer": time(answerMs),
    "Early media": time(earlyMediaMs),
    "First audio packet": time(firstPacketMs),
    "First sound": time(firstSoundMs(hearing)),
    Codec: each(({ codec }) => codec),
    "Packet time": each(({ packetMs }) => duration(packetMs)),
    Encryption: each(({ encryption }) => ENCRYPTIONS[encryption]),
    "Round trip": roundTripMs === undefined ? flowed && NOT_KNOWN : fine(roundTripMs),
  });
  const columns = WAYS.map((way) => columnOf(way, network));
  const labels = ["", "Packets", "Lost", "Jitter", "MOS (estimate)"];
  return {
    facts: facts.flatMap(([label, value]) => (value ? [{ label, value }] : [])),
    table: flowed ? labels.map((label, row) => [label, ...columns.map((column) => column[row] ?? NOT_KNOWN)]) : [],
    oneWay: oneWayAudio(log),
    notes: notesOn(network),
    sip: network.sip,
    media: media.map((agreed) => ({ atMs: agreed.atMs, text: mediaInWords(agreed) })),
    pcap,
  };
}

/** Jitter and round trips on a good route are under a millisecond. */
export function fine(ms: number): string {
  return ms < 10 ? `${Number(ms.toFixed(1))} ms` : duration(ms);
}

function columnOf(way: Way, network: NetworkEvidence): (string | undefined)[] {
  const { packets, quality } = network[way];
  const { jitterMs, maxJitterMs = 0 } = quality ?? {};
  return [
    WAY_NAMES[way],
    String(packets),
    quality && `${percent(lossShare(quality))} (${quality.lost} of ${quality.expected})`,
    jitterMs === undefined ? undefined : `${fine(jitterMs)} (peak ${fine(maxJitterMs)})`,
    quality?.estimatedMos.toFixed(2),
  ];
}

function notesOn({ toAgent, fullAtMs }: NetworkEvidence): string[] {
  const { packets, quality, droppedByLine, sentJitterMs = 0 } = toAgent;
  return [
    packets > 0 &&
      !quality &&
      "The rig has no RTCP report from the far end on its packets, so their fate is not known.",
    droppedByLine > 0 && `The line dropped ${count(droppedByLine, "packet")} on purpose, which “Lost” leaves out.`,
    quality && sentJitterMs >= 1 && `The rig's packets had ${fine(sentJitterMs)} of jitter as they left.`,
    fullAtMs !== undefined && `The capture was full after ${duration(fullAtMs)}, and the figures stop there.`,
  ].filter((note) => typeof note === "string");
}

function mediaInWords({ codec, encryption, sending, receiving }: MediaAgreement): string {
  const flow =
    sending && receiving
      ? "both ways"
      : sending
        ? "to the agent only"
        : receiving
          ? "from the agent only"
          : "neither way";
  return `${encryption === "none" ? "RTP" : "SRTP"} ${codec} agreed, ${flow}`;
}
