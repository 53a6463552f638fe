import type { Captured, NetworkEvidence, Quality } from "../../../rig/model/network.ts";
import { FRAME_MS } from "../../../rig/ports/wire.ts";
import { estimateMos, oneWayDelayMs } from "./e-model.ts";
import { fromAgent } from "./from-agent.ts";
import { Masker, type Secrets } from "./mask.ts";
import { writePcap } from "./pcap.ts";
import { asPlainCall } from "./plain-call.ts";
import { type Capture, type Packet, packetOf, packetsOf } from "./recorder.ts";
import { ladderOf, setUpOf } from "./signalling.ts";
import { type Figures, hundredths, measure, openSpans, wayOf } from "./streams.ts";
import { roundTripMs, toAgent } from "./to-agent.ts";

/** The first packets after an answer can overtake it. */
const OVERTAKING_MS = 100;

/** The figures, the ladder and the pcap of a call, with no secret in any. */
export function evidenceOf(capture: Capture, secrets: Secrets): Captured {
  const masker = new Masker(secrets);
  const packets = packetsOf(capture).map((packet) => masker.packet(packet));
  return { network: networkOf(packets, capture), pcap: writePcap(asPlainCall(packets, capture), capture.wallOffsetMs) };
}

function networkOf(all: Packet[], capture: Capture): NetworkEvidence {
  const timeOf = (atMs: number) => hundredths(atMs - capture.call.startMs);
  const packets = all.map((packet) => packetOf(packet, timeOf(packet.atMs), packet.bytes));
  const agreements = capture.agreements.map((agreed) => ({ ...agreed, atMs: timeOf(agreed.atMs) }));
  const fullAtMs = capture.fullAtMs && timeOf(capture.fullAtMs);
  const call = { startMs: 0, endMs: Math.min(timeOf(capture.call.endMs), fullAtMs ?? Number.POSITIVE_INFINITY) };
  const sip = packets.filter(({ kind }) => kind === "sip");
  const startedAtMs = timeOf(capture.startedAtMs);
  const setUp = setUpOf(sip) ?? {
    placedBy: "caller",
    dialledAtMs: startedAtMs,
    answerMs: capture.connected ? 0 - startedAtMs : undefined,
  };

  const [sent, received] = [wayOf(packets, agreements, "sent"), wayOf(packets, agreements, "received")];
  const inward = fromAgent(received, openSpans(agreements, call));
  const outward = toAgent(sent, received.reports);
  const tripMs = roundTripMs(sent.reports, received.reports);
  const rated = (figures: Figures | undefined): Quality | undefined => {
    if (!figures) return undefined;
    const delayMs = oneWayDelayMs(agreements.at(-1)?.packetMs ?? FRAME_MS, figures.jitterMs, tripMs);
    return { ...figures, estimatedMos: hundredths(estimateMos(figures.lost / figures.expected, delayMs)) };
  };

  const audioAtMs = received.rtp.filter(({ clockRate }) => clockRate).map(({ atMs }) => atMs);
  const answeredAtMs = setUp.answerMs === undefined ? 0 : setUp.dialledAtMs + setUp.answerMs;
  const earlyMs = answeredAtMs - (audioAtMs[0] ?? answeredAtMs);
  const firstAtMs = audioAtMs.find((atMs) => atMs >= -FRAME_MS);
  return {
    ...setUp,
    dialStallMs: capture.dialStallMs,
    firstPacketMs: capture.connected && firstAtMs !== undefined ? Math.max(0, firstAtMs) : undefined,
    earlyMediaMs: earlyMs > OVERTAKING_MS ? hundredths(earlyMs) : undefined,
    media: agreements.map(({ types: _, ...agreement }) => agreement),
    fromAgent: { packets: received.rtp.length, quality: rated(inward.figures), outages: inward.outages },
    toAgent: {
      packets: sent.rtp.length,
      droppedByLine: outward.droppedByLine,
      sentJitterMs: measure(sent.rtp).jitterMs,
      reports: received.reports.length,
      quality: rated(outward.figures),
      outages: outward.outages,
    },
    roundTripMs: tripMs,
    sip: ladderOf(sip),
    fullAtMs,
  };
}
