/** Bytes that grow while a call lasts, kept wherever they cost no memory. */
export interface Tape {
  readonly length: number;
  /** It never throws. If the bytes could not be kept, every later `read` does. */
  append(bytes: Uint8Array): void;
  /** A copy. Whatever lies past the end is zero. */
  read(from: number, to: number): Uint8Array<ArrayBuffer>;
  /** Repeatable. */
  free(): void;
}

/** For calls in virtual time, which have no disk. */
export function memoryTape(): Tape {
  const pieces: { at: number; bytes: Uint8Array }[] = [];
  let length = 0;
  return {
    get length() {
      return length;
    },
    append(bytes) {
      pieces.push({ at: length, bytes });
      length += bytes.length;
    },
    read(from, to) {
      const copy = new Uint8Array(to - from);
      for (const { at, bytes } of pieces) {
        if (at < to) copy.set(bytes.subarray(Math.max(0, from - at), to - at), Math.max(0, at - from));
      }
      return copy;
    },
    free: () => void pieces.splice(0),
  };
}
