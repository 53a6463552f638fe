import { newFrame, silentFrame } from "../audio/frames.ts";

/** Audio laid out by sample position, and read once, in order. Where nothing was laid there is silence. */
export class Timeline {
  #pieces: { position: number; samples: Int16Array }[] = [];
  #readTo = 0;
  #writtenTo = 0;

  /** Everything before this has been read, and cannot change. */
  get readTo(): number {
    return this.#readTo;
  }

  /** The first position that is still free. */
  get end(): number {
    return Math.max(this.#readTo, this.#writtenTo);
  }

  /** Lays the samples at `position`, or as soon after as is free, and returns where. */
  write(position: number, samples: Int16Array): number {
    const at = Math.max(position, this.end);
    this.#pieces.push({ position: at, samples });
    this.#writtenTo = at + samples.length;
    return at;
  }

  /** Discards everything from `position` on, and returns the number of samples by which the end moved. */
  eraseFrom(position: number): number {
    const from = Math.max(position, this.#readTo);
    const erased = Math.max(0, this.#writtenTo - from);
    this.#pieces = this.#pieces
      .filter((piece) => piece.position < from)
      .map((piece) => ({ ...piece, samples: piece.samples.subarray(0, from - piece.position) }));
    this.#writtenTo -= erased;
    return erased;
  }

  /** What it gives must not be written to. */
  read(untilPosition: number): Int16Array {
    const from = this.#readTo;
    this.#readTo = Math.max(from, untilPosition);
    if (this.#pieces.length === 0) return silentFrame(this.#readTo - from);
    const output = newFrame(this.#readTo - from);
    let spent = 0;
    for (const { position, samples } of this.#pieces) {
      if (position >= this.#readTo) break;
      output.set(samples.subarray(Math.max(0, from - position), this.#readTo - position), Math.max(0, position - from));
      if (position + samples.length <= this.#readTo) spent++;
    }
    if (spent > 0) this.#pieces.splice(0, spent);
    return output;
  }
}
