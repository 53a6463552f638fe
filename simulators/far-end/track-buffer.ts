/** One track of a live call, growing by chunks. */
export class TrackBuffer {
  #buffer = new Int16Array(0);
  #length = 0;

  append(samples: Int16Array): void {
    if (this.#length + samples.length > this.#buffer.length) {
      const grown = new Int16Array(Math.ceil((this.#length + samples.length) * 1.5));
      grown.set(this.samples);
      this.#buffer = grown;
    }
    this.#buffer.set(samples, this.#length);
    this.#length += samples.length;
  }

  get samples(): Int16Array {
    return this.#buffer.subarray(0, this.#length);
  }
}
