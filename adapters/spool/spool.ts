import { createCipheriv, randomBytes, randomUUID } from "node:crypto";
import { closeSync, openSync, readSync, unlinkSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { messageOf, RigError } from "../../rig/model/errors.ts";
import type { Tape } from "../../rig/ports/tape.ts";

const PAGE_BYTES = 256 * 1024;
const CIPHER_BLOCK_BYTES = 16;

/**
 * Keeps the audio and packets of live calls in one temporary file, so that a long call takes no more memory than a
 * short one. They are not yet masked, so each tape is encrypted with a key that is never written down, and the file
 * has no name.
 */
export class Spool {
  readonly #folder: string;
  #descriptor: number | undefined;
  #pageCount = 0;
  #freePages: number[] = [];

  constructor(folder = tmpdir()) {
    this.#folder = folder;
  }

  tape(): Tape {
    const key = randomBytes(16);
    const cipher = cipherAt(key, 0);
    const pages: number[] = [];
    let length = 0;
    let failure: RigError | undefined;

    /** Each run of these bytes that lies within one page. */
    const eachRun = (from: number, to: number, use: (offset: number, count: number, position: number) => void) => {
      for (let at = from; at < to; ) {
        const index = Math.floor(at / PAGE_BYTES);
        const count = Math.min(to, (index + 1) * PAGE_BYTES) - at;
        pages[index] ??= this.#takePage();
        use(at - from, count, pages[index] * PAGE_BYTES + (at % PAGE_BYTES));
        at += count;
      }
    };

    return {
      get length() {
        return length;
      },
      append: (bytes) => {
        length += bytes.length;
        if (failure) return;
        try {
          const sealed = cipher.update(bytes);
          eachRun(length - bytes.length, length, (offset, count, position) => {
            if (writeSync(this.#open(), sealed, offset, count, position) < count) throw new Error("the disk is full");
          });
        } catch (error) {
          const message = `The call's audio could not be kept in ${this.#folder}: ${messageOf(error)}.`;
          failure = new RigError({ code: "store", message, hint: "Make room there, or set TMPDIR to another folder." });
        }
      },
      read: (from, to) => {
        if (failure) throw failure;
        const [start, end] = [from - (from % CIPHER_BLOCK_BYTES), Math.min(to, length)];
        const sealed = Buffer.alloc(Math.max(0, end - start));
        eachRun(start, end, (offset, count, position) => readSync(this.#open(), sealed, offset, count, position));
        const copy = new Uint8Array(to - from);
        copy.set(
          cipherAt(key, start)
            .update(sealed)
            .subarray(from - start),
        );
        return copy;
      },
      free: () => {
        failure = new RigError({ code: "internal", message: "The call's audio was used after it was freed." });
        this.#givePages(pages.splice(0));
      },
    };
  }

  #open(): number {
    if (this.#descriptor !== undefined) return this.#descriptor;
    const path = join(this.#folder, `sidetone-${randomUUID()}`);
    this.#descriptor = openSync(path, "wx+", 0o600);
    unlinkSync(path);
    return this.#descriptor;
  }

  #takePage(): number {
    return this.#freePages.pop() ?? this.#pageCount++;
  }

  /** With the last page, the disk gets its room back. */
  #givePages(pages: number[]): void {
    for (const page of pages) this.#freePages.push(page);
    if (this.#freePages.length < this.#pageCount) return;
    if (this.#descriptor !== undefined) closeSync(this.#descriptor);
    [this.#descriptor, this.#pageCount, this.#freePages] = [undefined, 0, []];
  }
}

/** Counter mode, which can start at any block, and undoes itself. */
function cipherAt(key: Buffer, position: number) {
  const counter = Buffer.alloc(CIPHER_BLOCK_BYTES);
  counter.writeUIntBE(position / CIPHER_BLOCK_BYTES, 10, 6);
  return createCipheriv("aes-128-ctr", key, counter);
}

const spool = new Spool();

export const diskTape = (): Tape => spool.tape();
