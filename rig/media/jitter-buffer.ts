import { samplesIn } from "../audio/clip.ts";
import type { Decoder, MediaPacket } from "../ports/wire.ts";
import { LullWatch } from "./lull.ts";
import { RecentValues } from "./recent-values.ts";
import type { Timeline } from "./timeline.ts";

/** RFC 3550 A.1: a larger jump in sequence means that the sender restarted. */
const MAX_DROPOUT = 3000;
const MAX_MISORDER = 100;
const MAX_CONCEALED_MS = 120;
const MAX_EARLY_MS = 300;
const TRANSIT_WINDOW = 25;
/** Above the median, so that a sender that emits packets in pairs is timed by the one that was not early. */
const TRANSIT_QUANTILE = 0.7;
const TOLERATED_DRIFT_MS = 2;

interface Arrival {
  packet: MediaPacket;
  decoder: Decoder;
  /** When it could first have been played. */
  position: number;
}

/**
 * Puts packets in order, conceals the lost ones, and lays them on the timeline by their timestamps.
 * Audio lands where it could first have been played: the time spent waiting here is not in the record.
 */
export class JitterBuffer {
  readonly #timeline: Timeline;
  readonly #sampleRate: number;
  readonly #lull: LullWatch;
  readonly #waiting = new Map<number, Arrival>();
  #source: { ssrc: number; nextSequence: number } | undefined;
  /** Where the last audio ended: by the sender's timestamps, in samples since it began, and on the timeline. */
  #last: { timestamp: number; senderPosition: number; position: number } | undefined;
  #transits = new RecentValues(TRANSIT_WINDOW);
  #lostPackets = 0;

  constructor(timeline: Timeline, sampleRate: number) {
    this.#timeline = timeline;
    this.#sampleRate = sampleRate;
    this.#lull = new LullWatch(sampleRate);
  }

  receive(packet: MediaPacket, decoder: Decoder, now: number): void {
    // Some gateways send keys or comfort noise as a source of their own, beside the audio.
    if (packet.payload.length === 0 && packet.ssrc !== this.#source?.ssrc) return;
    const ahead = this.#ahead(packet.sequence);
    if (packet.ssrc !== this.#source?.ssrc || ahead > MAX_DROPOUT || ahead < -MAX_MISORDER) {
      this.settle(Number.POSITIVE_INFINITY);
      this.#source = { ssrc: packet.ssrc, nextSequence: packet.sequence };
      this.#last = undefined;
    } else if (ahead < 0 || this.#waiting.has(packet.sequence)) return;
    const arrival = { packet, decoder, position: now - this.#samples(decoder.delayMs) };
    if (packet.sequence === this.#source.nextSequence) this.#playInOrder(this.#source, arrival);
    else this.#waiting.set(packet.sequence, arrival);
  }

  /** Stops waiting for packets that are needed before `untilPosition`. */
  settle(untilPosition: number): void {
    while (this.#source && this.#waiting.size > 0) {
      const next = [...this.#waiting.values()].reduce((a, b) =>
        this.#ahead(a.packet.sequence) < this.#ahead(b.packet.sequence) ? a : b,
      );
      const flowing = this.#last && this.#last.position >= this.#timeline.readTo;
      if ((flowing ? this.#timeline.end : next.position) >= untilPosition) return;
      this.#lostPackets += this.#ahead(next.packet.sequence);
      this.#playInOrder(this.#source, next);
    }
  }

  #playInOrder(source: { nextSequence: number }, first: Arrival): void {
    for (let next: Arrival | undefined = first; next; next = this.#waiting.get(source.nextSequence)) {
      this.#waiting.delete(next.packet.sequence);
      source.nextSequence = (next.packet.sequence + 1) & 0xffff;
      if (next.packet.payload.length > 0) this.#play(next);
    }
  }

  #play({ packet, decoder, position: arrival }: Arrival): void {
    const ticksPerSample = decoder.clockRate / this.#sampleRate;
    const last = this.#last;
    const skipped = last ? Math.round(((packet.timestamp - last.timestamp) | 0) / ticksPerSample) : 0;
    // A packet that would be due long after it came has jumped, whatever was lost before it.
    const jumped = last !== undefined && last.position + skipped - arrival > this.#samples(MAX_EARLY_MS);
    const lost = this.#lostPackets > 0 && !jumped;
    this.#lostPackets = 0;
    if (last && lost && skipped > 0 && last.position >= this.#timeline.readTo) {
      this.#timeline.write(last.position, decoder.conceal(Math.min(skipped, this.#samples(MAX_CONCEALED_MS))));
    }
    const samples = decoder.decode(packet.payload);
    if (samples.length === 0) return;
    const senderPosition = (last?.senderPosition ?? 0) + skipped;
    const due = last && last.position + skipped;
    const inLull = this.#lull.isLull(samples);

    // A new talkspurt starts afresh. So does a packet whose place has been played: it is late, and no word is dropped.
    const continues = skipped === 0 || (lost && skipped > 0 && skipped < this.#samples(MAX_CONCEALED_MS * 10));
    const anchored = due !== undefined && continues && due >= this.#timeline.readTo;
    if (!anchored) this.#transits = new RecentValues(TRANSIT_WINDOW);
    this.#transits.push(arrival - senderPosition);

    const position = anchored ? due + (inLull ? this.#driftAt(due - senderPosition) : 0) : arrival;
    const overlap = anchored ? Math.min(samples.length, Math.max(0, this.#timeline.end - position)) : 0;
    this.#timeline.write(position, overlap > 0 ? samples.subarray(overlap) : samples);
    this.#last = {
      timestamp: packet.timestamp + Math.round(samples.length * ticksPerSample),
      senderPosition: senderPosition + samples.length,
      position: this.#timeline.end,
    };
  }

  /** How far playout must move to match the time that packets now take. */
  #driftAt(offset: number): number {
    const drift = (this.#transits.quantile(TRANSIT_QUANTILE) ?? offset) - offset;
    return Math.abs(drift) > this.#samples(TOLERATED_DRIFT_MS) ? drift : 0;
  }

  #ahead(sequence: number): number {
    return ((sequence - (this.#source?.nextSequence ?? sequence)) << 16) >> 16;
  }

  #samples(ms: number): number {
    return samplesIn(ms, this.#sampleRate);
  }
}
