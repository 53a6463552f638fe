/** Events for one reader, in order. Those pushed before it reads are kept. */
export class EventQueue<T> implements AsyncIterable<T> {
  #items: T[] = [];
  #ended = false;
  #wake: (() => void) | undefined;

  push(item: T): void {
    if (this.#ended) return;
    this.#items.push(item);
    this.#wake?.();
  }

  /** Pushes the last event. Later ones are dropped. */
  end(last: T): void {
    this.push(last);
    this.#ended = true;
  }

  get ended(): boolean {
    return this.#ended;
  }

  async *[Symbol.asyncIterator](): AsyncIterator<T> {
    while (this.#items.length > 0 || !this.#ended) {
      if (this.#items.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      yield* this.#items.splice(0);
    }
  }
}
