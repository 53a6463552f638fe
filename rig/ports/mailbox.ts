/** Holds what is posted until there is a listener, as `Wire.listen` promises. */
export class Mailbox<T> {
  #held: T[] = [];
  #listener: ((item: T) => void) | undefined;
  #closed = false;

  post(item: T): void {
    if (this.#closed) return;
    if (this.#listener) this.#listener(item);
    else this.#held.push(item);
  }

  listen(listener: (item: T) => void): void {
    this.#listener = listener;
    for (const item of this.#held.splice(0)) listener(item);
  }

  /** Drops whatever is posted from now on. */
  close(): void {
    this.#closed = true;
  }
}
