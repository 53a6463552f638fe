/** Reads 16-bit little-endian samples from messages that may end in the middle of one. */
export class SampleReader {
  #rest = Buffer.alloc(0);

  read(message: Buffer): Int16Array {
    const bytes = Buffer.concat([this.#rest, message]);
    const samples = new Int16Array(bytes.length >> 1);
    const wholeBytes = bytes.copy(new Uint8Array(samples.buffer));
    this.#rest = Buffer.from(bytes.subarray(wholeBytes));
    return samples;
  }

  /** Forgets half a sample, which would turn the next audio into noise. */
  reset(): void {
    this.#rest = Buffer.alloc(0);
  }
}

/** A copy, so that the frame may be reused before it is sent. */
export function bytesOf(samples: Int16Array): Buffer {
  return Buffer.from(samples.slice().buffer);
}
