import { sameSamples, samplesIn } from "../audio/clip.ts";
import type { LegEvent } from "../ports/channel.ts";

export const CHUNK_MS = 1000;

/** Frames are copied as they come, so that none outlives its tick and has to be moved by the garbage collector. */
class Track {
  #room: Int16Array;
  #length = 0;

  constructor(sampleCount: number) {
    this.#room = new Int16Array(sampleCount);
  }

  add(samples: Int16Array): void {
    const length = this.#length + samples.length;
    if (length > this.#room.length) {
      const larger = new Int16Array(2 * length);
      larger.set(this.#room);
      this.#room = larger;
    }
    this.#room.set(samples, this.#length);
    this.#length = length;
  }

  /** Good until the next `add`. */
  take(): Int16Array {
    const samples = this.#room.subarray(0, this.#length);
    this.#length = 0;
    return samples;
  }
}

/** Gathers frames into chunks, so that no frame crosses a thread by itself. */
export class Chunker {
  readonly caller: Track;
  readonly sent: Track;
  readonly heard: Track;

  constructor(sampleRate: number) {
    const sampleCount = samplesIn(1.2 * CHUNK_MS, sampleRate);
    [this.caller, this.sent, this.heard] = [new Track(sampleCount), new Track(sampleCount), new Track(sampleCount)];
  }

  take(): Extract<LegEvent, { type: "chunk" }> {
    const [caller, sent] = [this.caller.take().slice(), this.sent.take()];
    // One array that is named twice crosses a thread once.
    return {
      type: "chunk",
      caller,
      sent: sameSamples(sent, caller) ? caller : sent.slice(),
      heard: this.heard.take().slice(),
    };
  }
}
