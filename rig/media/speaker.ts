import { samplesIn } from "../audio/clip.ts";
import type { Span } from "../model/call.ts";
import type { Cancel, Clock } from "../ports/clock.ts";
import { FRAME_MS, type Wire } from "../ports/wire.ts";
import { Timeline } from "./timeline.ts";

export interface SpeakerOptions {
  /** Takes each frame in place of the wire. */
  send?(frame: Int16Array, index: number): void;
  /** Runs after the frames that were due have gone. Both times count from `originMs`. */
  onTick?(dueMs: number, nowMs: number): void;
}

/** Sends a frame every 20 ms, silence included, and plays clips into them. Times count from `originMs`. */
export class Speaker {
  readonly #timeline = new Timeline();
  readonly #sampleRate: number;
  #cancel: Cancel;
  #closed = false;

  constructor(wire: Wire, clock: Clock, originMs: number, options: SpeakerOptions = {}) {
    this.#sampleRate = wire.sampleRate;
    const send = options.send ?? ((frame, index) => wire.pack(frame, index)());
    const frameSamples = samplesIn(FRAME_MS, wire.sampleRate);
    let index = 0;
    const tick = () => {
      const dueMs = index * FRAME_MS;
      const nowMs = clock.nowMs() - originMs;
      do send(this.#timeline.read((index + 1) * frameSamples), index);
      while (++index * FRAME_MS <= nowMs && !this.#closed);
      options.onTick?.(dueMs, nowMs);
      // Absolute deadlines, because repeated sleeps drift.
      if (!this.#closed) this.#cancel = clock.at(originMs + index * FRAME_MS, tick);
    };
    this.#cancel = clock.at(originMs, tick);
  }

  /** Plays the samples at `atMs`, or as soon after as it can, behind whatever is queued. */
  play(samples: Int16Array, atMs = 0): Span {
    const position = this.#timeline.write(samplesIn(atMs, this.#sampleRate), samples);
    return { startMs: this.#ms(position), endMs: this.#ms(position + samples.length) };
  }

  /** Discards what has not been sent. */
  stop(): void {
    this.#timeline.eraseFrom(0);
  }

  /** When the last queued sample will have been played; with nothing queued, when the next frame goes. */
  get freeAtMs(): number {
    return this.#ms(this.#timeline.end);
  }

  close(): void {
    this.#closed = true;
    this.#cancel();
  }

  #ms(position: number): number {
    return (position * 1000) / this.#sampleRate;
  }
}
