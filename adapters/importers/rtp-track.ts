// Plays one side's RTP as a receiver with an ample jitter buffer would: in order, by its timestamps, with losses concealed.
import { samplesIn } from "../../rig/audio/clip.ts";
import type { Span } from "../../rig/model/call.ts";
import type { Codec } from "../../rig/model/telephony.ts";
import { newDecoders } from "../wire/codecs/coders.ts";
import { decoderAtRate } from "../wire/codecs/rate-change.ts";
import { sequenceStep } from "../wire/rtcp/reception.ts";
import { KeyReceiver } from "../wire/rtp/keys.ts";
import type { RtpPacket } from "../wire/rtp/packet.ts";
import { isAudio, type Payload } from "../wire/sdp/payloads.ts";
import { codecRate } from "../wire/sdp/settings.ts";
import type { Press } from "./key-presses.ts";

export interface Heard extends RtpPacket {
  /** From the answer. */
  atMs: number;
  meaning: Payload | undefined;
}

/** `place` counts sequence numbers, and never wraps. */
type Placed = Heard & { place: number };

/** RFC 3550 §A.1. */
const [MAX_MISORDER, MAX_DROPOUT] = [100, 3000];
/** After such a pause, a sender may start its numbers again. */
const PAUSE_MS = 1000;
/** How far the timestamps may part from the capture's clock before they are set by it again. */
const MAX_SLIP_MS = { withinSpeech: 200, atMarker: 40 };
/** A delay that lasts for this many packets is no jitter. */
const LASTING_PACKETS = 100;
/** So that a sender's fast clock cannot add up. */
const MAX_SPURT_MS = 60_000;
const MAX_CONCEALED_MS = 200;

export async function trackOf(packets: Heard[], sampleRate: number, lengthMs: number): Promise<Int16Array> {
  const track = new Int16Array(samplesIn(lengthMs, sampleRate));
  const write = (samples: Int16Array, at: number) => {
    if (at < track.length) track.set(samples.subarray(Math.max(0, -at), track.length - at), Math.max(0, at));
  };
  const decoders = await newDecoders();
  try {
    for (const { codec, spurt, startsMs } of streamsOf(packets).flatMap(spurtsOf)) {
      const decoder = decoderAtRate(decoders[codec], codecRate(codec), sampleRate);
      let last: { place: number; end: number } | undefined;
      for (const [index, { place, payload }] of spurt.entries()) {
        const at = samplesIn((startsMs[index] ?? 0) - decoder.delayMs, sampleRate);
        if (last && place > last.place + 1 && at > last.end) {
          write(decoder.conceal(Math.min(at - last.end, samplesIn(MAX_CONCEALED_MS, sampleRate))), last.end);
        }
        const samples = decoder.decode(payload);
        // Rounding must not leave a hole of one sample.
        const start = last && Math.abs(at - last.end) <= 1 ? last.end : at;
        write(samples, start);
        last = { place, end: start + samples.length };
      }
    }
  } finally {
    decoders.free();
  }
  return track;
}

/** RFC 4733's presses. */
export function eventsIn(packets: Heard[]): Press[] {
  return streamsOf(packets).flatMap((stream) => {
    const receiver = new KeyReceiver();
    const presses: Press[] = [];
    let open: { span: Span; timestamp: number } | undefined;
    for (const packet of stream) {
      const { meaning, atMs, timestamp, payload } = packet;
      if (meaning?.name !== "telephone-event") continue;
      const key = receiver.receive(packet);
      if (key) {
        const press: Press = { key, startMs: atMs, endMs: atMs, way: "rfc4733" };
        presses.push(press);
        open = { span: press, timestamp };
      }
      if (open?.timestamp !== timestamp) continue;
      const heldMs = (1000 * (((payload[2] ?? 0) << 8) | (payload[3] ?? 0))) / meaning.clockRate;
      open.span.endMs = Math.max(open.span.endMs, open.span.startMs + heldMs);
    }
    return presses;
  });
}

/** Each run of one source's numbering, in that order and with no duplicate. */
function streamsOf(packets: Heard[]): Placed[][] {
  const streams: Map<number, Placed>[] = [];
  const open = new Map<number, { last: Placed; stream: Map<number, Placed> }>();
  for (const packet of packets) {
    const before = open.get(packet.ssrc);
    const step = before ? sequenceStep(before.last.sequence, packet.sequence) : 0;
    const furthestBack = before && packet.atMs - before.last.atMs > PAUSE_MS ? 1 : -MAX_MISORDER;
    const goesOn = before && step >= furthestBack && step <= MAX_DROPOUT;
    const last = { ...packet, place: goesOn ? before.last.place + step : 0 };
    const stream = goesOn ? before.stream : new Map<number, Placed>();
    if (!goesOn) streams.push(stream);
    if (!stream.has(last.place)) stream.set(last.place, last);
    open.set(packet.ssrc, { last, stream });
  }
  return streams.map((stream) => [...stream.values()].sort((a, b) => a.place - b.place));
}

/** Stretches in which the timestamps keep time. Each is set against the clock by the packet that was least delayed. */
function spurtsOf(stream: Placed[]): { codec: Codec; spurt: Placed[]; startsMs: number[] }[] {
  const audio = stream.flatMap((packet) =>
    packet.meaning && isAudio(packet.meaning) ? { ...packet, meaning: packet.meaning } : [],
  );
  const spurts = [];
  for (let start = 0, first = audio[0]; first; first = audio[start]) {
    const { timestamp, meaning } = first;
    const ownMs = (packet: Placed) => (1000 * ((packet.timestamp - timestamp) | 0)) / meaning.clockRate;
    const lagMs = (packet: Placed) => packet.atMs - ownMs(packet);
    let [end, leastMs] = [start + 1, first.atMs];
    for (let packet = audio[end]; packet?.meaning.name === meaning.name; packet = audio[++end]) {
      const lateMs = leastMs + (packet.marker ? MAX_SLIP_MS.atMarker : MAX_SLIP_MS.withinSpeech);
      const isLate = (one: Placed) => lagMs(one) > lateMs;
      const fellBehind = isLate(packet) && audio.slice(end, end + LASTING_PACKETS).every(isLate);
      if (fellBehind || lagMs(packet) < leastMs - MAX_SLIP_MS.withinSpeech || ownMs(packet) > MAX_SPURT_MS) break;
      leastMs = Math.min(leastMs, lagMs(packet));
    }
    const spurt = audio.slice(start, end);
    spurts.push({ codec: meaning.name, spurt, startsMs: spurt.map((packet) => leastMs + ownMs(packet)) });
    start = end;
  }
  return spurts;
}
