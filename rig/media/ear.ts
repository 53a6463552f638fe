import { samplesIn } from "../audio/clip.ts";
import type { Clock } from "../ports/clock.ts";
import type { Wire, WireInput } from "../ports/wire.ts";
import { JitterBuffer } from "./jitter-buffer.ts";
import { PlayoutQueue } from "./playout-queue.ts";
import { Timeline } from "./timeline.ts";

/** How long a late or overtaken packet is waited for. */
const JITTER_DEPTH_MS = 100;

export type AudioInput = Extract<WireInput, { type: "stream" | "packet" | "mark" }>;

/** Turns what arrives on a wire into the audio that a phone would have played. Times count from `originMs`. */
export class Ear {
  readonly #timeline = new Timeline();
  readonly #queue: PlayoutQueue;
  readonly #jitter: JitterBuffer;
  readonly #sampleRate: number;
  readonly #depthMs: number;
  readonly #elapsedMs: () => number;

  constructor(wire: Pick<Wire, "sampleRate" | "carrier">, clock: Clock, originMs: number) {
    this.#sampleRate = wire.sampleRate;
    this.#depthMs = wire.carrier === "packets" ? JITTER_DEPTH_MS : 0;
    this.#elapsedMs = () => clock.nowMs() - originMs;
    this.#queue = new PlayoutQueue(this.#timeline, wire.sampleRate);
    this.#jitter = new JitterBuffer(this.#timeline, wire.sampleRate);
  }

  take(input: AudioInput): void {
    const now = this.#now();
    if (input.type === "stream") this.#queue.enqueue(input.samples, now);
    else if (input.type === "packet") this.#jitter.receive(input.packet, input.decoder, now);
    else this.#queue.mark(input.reached, now);
  }

  /** Discards the audio that is yet to be played, and returns its length in milliseconds. */
  clear(): number {
    return (this.#queue.clear(this.#now()) * 1000) / this.#sampleRate;
  }

  get queuedMs(): number {
    return (Math.max(0, this.#timeline.end - this.#now()) * 1000) / this.#sampleRate;
  }

  /** The next samples that can no longer change, given all that arrived before `asOfMs`. Call it every frame. */
  read(asOfMs = this.#elapsedMs()): Int16Array {
    this.#queue.passMarks(this.#now());
    return this.#readTo(asOfMs - this.#depthMs);
  }

  /** All that was played before the call ended at `endMs`. */
  finish(endMs: number): Int16Array {
    return this.#readTo(endMs);
  }

  #readTo(ms: number): Int16Array {
    const position = samplesIn(ms, this.#sampleRate);
    this.#jitter.settle(position);
    return this.#timeline.read(position);
  }

  #now(): number {
    return samplesIn(this.#elapsedMs(), this.#sampleRate);
  }
}
