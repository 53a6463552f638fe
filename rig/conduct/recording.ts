import { bytesOf, type Clip, sameSamples, samplesIn } from "../audio/clip.ts";
import { silentFrame } from "../audio/frames.ts";
import type { Span, Tracks } from "../model/call.ts";
import type { Tape } from "../ports/tape.ts";

/** A track that is mostly known already, and so tapes only the chunks that differ. */
class Patches {
  readonly #tape: Tape;
  readonly #spans: { from: number; to: number }[] = [];
  #length = 0;

  constructor(tape: Tape) {
    this.#tape = tape;
  }

  append(samples: Int16Array, differs: boolean): void {
    const from = this.#length;
    this.#length += samples.length;
    if (!differs) return;
    this.#tape.append(bytesOf(samples));
    const last = this.#spans.at(-1);
    if (last?.to === from) last.to = this.#length;
    else this.#spans.push({ from, to: this.#length });
  }

  layOver(track: Int16Array): Int16Array {
    let taped = 0;
    for (const { from, to } of this.#spans.filter(({ from }) => from < track.length)) {
      track.set(samplesOf(this.#tape, taped, taped + Math.min(to, track.length) - from), from);
      taped += to - from;
    }
    return track;
  }
}

/** The three tracks of a live call, growing by chunks. */
export class Recording {
  readonly #sampleRate: number;
  readonly #heard: Tape;
  /** Over silence. */
  readonly #caller: Patches;
  /** Over the caller's track, which a clean line leaves as it is. */
  readonly #sent: Patches;

  constructor(sampleRate: number, newTape: () => Tape) {
    this.#sampleRate = sampleRate;
    this.#heard = newTape();
    this.#caller = new Patches(newTape());
    this.#sent = new Patches(newTape());
  }

  /** `caller` and `sent` are equally long. */
  append({ caller, sent, heard }: Omit<Tracks, "sampleRate">): void {
    this.#heard.append(bytesOf(heard));
    this.#caller.append(caller, !sameSamples(caller, silentFrame(caller.length)));
    this.#sent.append(sent, sent !== caller && !sameSamples(sent, caller));
  }

  get heardMs(): number {
    return (this.#heardSamples * 1000) / this.#sampleRate;
  }

  /** As much of the span as has been heard. */
  heardIn({ startMs, endMs }: Span): Clip {
    const at = (ms: number) => Math.min(this.#heardSamples, Math.max(0, samplesIn(ms, this.#sampleRate)));
    return { sampleRate: this.#sampleRate, samples: samplesOf(this.#heard, at(startMs), at(Math.max(startMs, endMs))) };
  }

  /** Each is cut or padded to the length of what was heard. */
  tracks(): Tracks {
    const heard = samplesOf(this.#heard, 0, this.#heardSamples);
    const caller = this.#caller.layOver(new Int16Array(heard.length));
    return { sampleRate: this.#sampleRate, caller, sent: this.#sent.layOver(caller.slice()), heard };
  }

  get #heardSamples(): number {
    return this.#heard.length / 2;
  }
}

const samplesOf = (tape: Tape, from: number, to: number) => new Int16Array(tape.read(2 * from, 2 * to).buffer);
