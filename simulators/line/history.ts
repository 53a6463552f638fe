/** The latest samples of a track, by their position in the call. Any other position is silent. */
export class History {
  readonly #ring: Int16Array;
  #end = 0;

  constructor(sampleCount: number) {
    this.#ring = new Int16Array(sampleCount);
  }

  append(samples: Int16Array): void {
    const at = this.#end % this.#ring.length;
    const room = this.#ring.length - at;
    this.#ring.set(samples.length > room ? samples.subarray(0, room) : samples, at);
    this.#end += Math.min(room, samples.length);
    if (samples.length > room) this.append(samples.subarray(room));
  }

  at(position: number): number {
    const kept = position >= 0 && position < this.#end && position >= this.#end - this.#ring.length;
    return kept ? (this.#ring[position % this.#ring.length] ?? 0) : 0;
  }
}
