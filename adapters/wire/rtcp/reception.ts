import type { RtpPacket } from "../rtp/packet.ts";

export type RtpHeader = Pick<RtpPacket, "ssrc" | "sequence" | "timestamp" | "marker">;

/** RFC 3550 §A.1: a step beyond these is a sender that has started its numbers again. */
const MAX_DROPOUT = 3000;
const MAX_MISORDER = 100;
/** A step in transit time this large is a jump of the timestamp, or a pause that the sender did not count. */
const MAX_TRANSIT_STEP_MS = 1000;

/** The signed distance between two 16-bit sequence numbers. */
export function sequenceStep(from: number, to: number): number {
  return ((to - from) << 16) >> 16;
}

/** Loss and jitter of one stream (RFC 3550 §A.1, §A.3 and §A.8). A duplicate is not counted, so it cannot hide a loss. */
export class Reception {
  received = 0;
  /** With the count of wraps in its upper bits. */
  highestSequence = 0;
  jitterMs = 0;
  #lowestSequence: number | undefined;
  #expectedBefore = 0;
  /** The number that would confirm a jump. */
  #afterJump: number | undefined;
  readonly #recent = new Float64Array(128).fill(Number.NaN);
  #last: { timestamp: number; arrivalMs: number; clockRate: number; marker: boolean } | undefined;

  get expected(): number {
    const lowest = this.#lowestSequence;
    return this.#expectedBefore + (lowest === undefined ? 0 : this.highestSequence - lowest + 1);
  }

  get lost(): number {
    return this.expected - this.received;
  }

  /** `clockRate` is absent for a packet whose timestamp is no measure of time, such as a key. Says whether it moved the jitter. */
  add(packet: RtpHeader, arrivalMs: number, clockRate?: number): boolean {
    return this.#count(packet.sequence) && clockRate !== undefined && this.#time(packet, arrivalMs, clockRate);
  }

  /** What lies between the last packet and the next is neither loss nor jitter. */
  restart(): void {
    this.#expectedBefore = this.expected;
    this.#lowestSequence = undefined;
    this.#last = undefined;
    this.#recent.fill(Number.NaN);
  }

  #count(sequence: number): boolean {
    const step = sequenceStep(this.highestSequence, sequence);
    if (this.#lowestSequence !== undefined && (step > MAX_DROPOUT || step < -MAX_MISORDER)) {
      const confirmed = sequence === this.#afterJump;
      this.#afterJump = (sequence + 1) & 0xffff;
      if (!confirmed) return false;
      this.restart();
    }
    if (this.#lowestSequence === undefined) this.#lowestSequence = this.highestSequence = sequence;
    const extended = this.highestSequence + sequenceStep(this.highestSequence, sequence);
    const slot = extended & (this.#recent.length - 1);
    if (this.#recent[slot] === extended) return false;
    this.#recent[slot] = extended;
    this.highestSequence = Math.max(this.highestSequence, extended);
    this.#lowestSequence = Math.min(this.#lowestSequence, extended);
    this.received++;
    return true;
  }

  #time({ timestamp, marker }: RtpHeader, arrivalMs: number, clockRate: number): boolean {
    const last = this.#last;
    this.#last = { timestamp, arrivalMs, clockRate, marker };
    // A talkspurt may start at any timestamp. Some senders mark every packet.
    if (last?.clockRate !== clockRate || (marker && !last.marker)) return false;
    const stepMs = Math.abs(arrivalMs - last.arrivalMs - (((timestamp - last.timestamp) | 0) * 1000) / clockRate);
    if (stepMs > MAX_TRANSIT_STEP_MS) return false;
    this.jitterMs += (stepMs - this.jitterMs) / 16;
    return true;
  }
}
