import type { Span } from "../../../rig/model/call.ts";
import type { Quality } from "../../../rig/model/network.ts";
import { parseRtcp, type RtcpPacket } from "../rtcp/packet.ts";
import { Reception, type RtpHeader } from "../rtcp/reception.ts";
import { parseRtp } from "../rtp/packet.ts";
import type { Agreed, Packet } from "./recorder.ts";

export interface Rtp extends RtpHeader {
  atMs: number;
  /** Only for audio: not for keys, comfort noise or a type that was not agreed. */
  clockRate: number | undefined;
  agreed: Agreed | undefined;
}

export type Report = Extract<RtcpPacket, { type: "report" }> & { atMs: number };
export type Figures = Omit<Quality, "estimatedMos">;

/** What went one way. */
export interface Way {
  rtp: Rtp[];
  reports: Report[];
}

/** A packet that overtook the first agreement is read by it. */
export function agreedAt(agreements: Agreed[], atMs: number): Agreed | undefined {
  return agreements.findLast((agreed) => agreed.atMs <= atMs) ?? agreements[0];
}

export function wayOf(packets: Packet[], agreements: Agreed[], way: Packet["direction"]): Way {
  const [rtp, reports]: [Rtp[], Report[]] = [[], []];
  for (const { kind, direction, bytes, atMs } of packets) {
    if (direction !== way) continue;
    for (const part of kind === "rtcp" ? parseRtcp(bytes) : []) {
      if (part.type === "report") reports.push({ ...part, atMs });
    }
    const packet = kind === "rtp" && parseRtp(bytes);
    if (!packet) continue;
    const { ssrc, sequence, timestamp, marker, payloadType } = packet;
    const agreed = agreedAt(agreements, atMs);
    const type = agreed?.types.find((known) => known.type === payloadType);
    const clockRate = type?.name === "telephone-event" || type?.name === "CN" ? undefined : type?.clockRate;
    rtp.push({ ssrc, sequence, timestamp, marker, atMs, agreed, clockRate });
  }
  return { rtp, reports };
}

/** Each stream is counted by itself, and afresh after each agreement, since a relay may drop packets while it changes. */
export function measure(rtp: Rtp[]): Figures {
  const streams = new Map<number, { reception: Reception; agreed: Agreed | undefined }>();
  const jittersMs: number[] = [];
  for (const packet of rtp) {
    const stream = streams.get(packet.ssrc) ?? { reception: new Reception(), agreed: packet.agreed };
    streams.set(packet.ssrc, stream);
    if (stream.agreed !== packet.agreed) stream.reception.restart();
    stream.agreed = packet.agreed;
    if (stream.reception.add(packet, packet.atMs, packet.clockRate)) jittersMs.push(stream.reception.jitterMs);
  }
  const receptions = [...streams.values()].map(({ reception }) => reception);
  return {
    expected: receptions.reduce((sum, { expected }) => sum + expected, 0),
    lost: receptions.reduce((sum, { lost }) => sum + lost, 0),
    ...jitterOf(jittersMs),
  };
}

export function jitterOf(samplesMs: number[]): Pick<Figures, "jitterMs" | "maxJitterMs"> {
  if (samplesMs.length === 0) return {};
  return {
    jitterMs: hundredths(samplesMs.reduce((sum, ms) => sum + ms, 0) / samplesMs.length),
    maxJitterMs: hundredths(samplesMs.reduce((most, ms) => Math.max(most, ms), 0)),
  };
}

export function hundredths(value: number): number {
  return Math.round(value * 100) / 100;
}

/** The parts of the call in which neither side had the other on hold. */
export function openSpans(agreements: Agreed[], call: Span): Span[] {
  const spans: Span[] = [];
  for (const [index, { atMs, sending, receiving }] of agreements.entries()) {
    const startMs = Math.max(atMs, call.startMs);
    const endMs = Math.min(agreements[index + 1]?.atMs ?? call.endMs, call.endMs);
    if (!sending || !receiving || endMs <= startMs) continue;
    const last = spans.at(-1);
    if (last?.endMs === startMs) last.endMs = endMs;
    else spans.push({ startMs, endMs });
  }
  return spans;
}
