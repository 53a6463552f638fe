import { samplesIn } from "../audio/clip.ts";
import { FRAME_MS } from "../ports/wire.ts";
import { LullWatch } from "./lull.ts";
import type { Timeline } from "./timeline.ts";

/** A longer gap in the stream is the agent's own silence, not a hiccup. */
const MAX_HICCUP_MS = 500;

/** Plays streamed audio in order and in real time, however fast it arrives. Positions are in samples. */
export class PlayoutQueue {
  readonly #timeline: Timeline;
  readonly #lull: LullWatch;
  readonly #maxHiccup: number;
  readonly #frame: number;
  #marks: { position: number; reached(): void }[] = [];
  #streamEnd: number | undefined;
  /** Delay that hiccups have added to a stream that never pauses. Left in, it would count against every later reply. */
  #slip = 0;
  /** Until the stream's opening is over: the furthest that it has run ahead of its first audio. */
  #opening: { until?: number; lead: number } | undefined = { lead: 0 };

  constructor(timeline: Timeline, sampleRate: number) {
    this.#timeline = timeline;
    this.#lull = new LullWatch(sampleRate);
    this.#maxHiccup = samplesIn(MAX_HICCUP_MS, sampleRate);
    this.#frame = samplesIn(FRAME_MS, sampleRate);
  }

  enqueue(samples: Int16Array, now: number): void {
    const gap = now - (this.#streamEnd ?? now);
    this.#watchOpening(now, -gap - this.#slip);
    if (gap > 0) this.#slip = gap > this.#maxHiccup ? 0 : this.#slip + gap;
    const skipped = this.#lull.isLull(samples) ? Math.min(this.#slip, Math.max(0, -gap), samples.length) : 0;
    this.#slip -= skipped;
    this.#timeline.write(now, samples.subarray(skipped));
    this.#streamEnd = this.#timeline.end;
  }

  mark(reached: () => void, now: number): void {
    this.#marks.push({ position: this.#timeline.end, reached });
    this.passMarks(now);
  }

  /** Returns the number of samples discarded. Every pending mark counts as reached, as it does at Twilio. */
  clear(now: number): number {
    const dropped = this.#timeline.eraseFrom(now);
    this.#streamEnd = undefined;
    this.#slip = 0;
    this.passMarks(Number.POSITIVE_INFINITY);
    return dropped;
  }

  passMarks(now: number): void {
    if (this.#marks.length === 0) return;
    const waiting = this.#marks.findIndex((mark) => mark.position > now);
    for (const mark of this.#marks.splice(0, waiting < 0 ? this.#marks.length : waiting)) mark.reached();
  }

  /** The first frame is often handled late, while both ends warm up. A lead of less than a frame is that hiccup. */
  #watchOpening(now: number, lead: number): void {
    const opening = this.#opening;
    if (!opening) return;
    opening.until ??= now + this.#maxHiccup;
    opening.lead = Math.max(opening.lead, lead);
    if (now < opening.until) return;
    if (opening.lead < this.#frame) this.#slip += opening.lead;
    this.#opening = undefined;
  }
}
