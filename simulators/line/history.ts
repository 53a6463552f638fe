/** The latest samples of a track, by their position in the call. Any other position is silent. */
export class History {
  readonly #ring: Int16Array;
  #end = 0;

  constructor(sampleCount: number) {
    this.#ring = new Int16Array(sampleCount);
  }

  append(samples: Int16Array): void {
    for (let at = 0; at < samples.length; at++) this.#ring[this.#end++ % this.#ring.length] = samples[at] ?? 0;
  }

  at(position: number): number {
    const kept = position >= 0 && position < this.#end && position >= this.#end - this.#ring.length;
    return kept ? (this.#ring[position % this.#ring.length] ?? 0) : 0;
  }
}
