import { type Clip, samplesIn } from "../audio/clip.ts";
import type { Span, Tracks } from "../model/call.ts";
import type { Tape } from "../ports/tape.ts";

const TRACKS = ["caller", "sent", "heard"] as const;
type Track = (typeof TRACKS)[number];

/** The three tracks of a live call, growing by chunks. */
export class Recording {
  readonly #sampleRate: number;
  readonly #tapes: Record<Track, Tape>;

  constructor(sampleRate: number, newTape: () => Tape) {
    this.#sampleRate = sampleRate;
    this.#tapes = { caller: newTape(), sent: newTape(), heard: newTape() };
  }

  append(chunk: Record<Track, Int16Array>): void {
    for (const track of TRACKS) {
      const { buffer, byteOffset, byteLength } = chunk[track];
      this.#tapes[track].append(new Uint8Array(buffer, byteOffset, byteLength));
    }
  }

  get heardMs(): number {
    return (this.#heardSamples * 1000) / this.#sampleRate;
  }

  /** As much of the span as has been heard. */
  heardIn({ startMs, endMs }: Span): Clip {
    const at = (ms: number) => Math.min(this.#heardSamples, Math.max(0, samplesIn(ms, this.#sampleRate)));
    return { sampleRate: this.#sampleRate, samples: this.#read("heard", at(startMs), at(Math.max(startMs, endMs))) };
  }

  /** Each is cut or padded to the length of what was heard. */
  tracks(): Tracks {
    const whole = (track: Track) => this.#read(track, 0, this.#heardSamples);
    return { sampleRate: this.#sampleRate, caller: whole("caller"), sent: whole("sent"), heard: whole("heard") };
  }

  get #heardSamples(): number {
    return this.#tapes.heard.length / 2;
  }

  #read(track: Track, from: number, to: number): Int16Array {
    return new Int16Array(this.#tapes[track].read(2 * from, 2 * to).buffer);
  }
}
