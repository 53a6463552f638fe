import { MAX_SIP_BYTES } from "./message.ts";

const CONTENT_LENGTH = /\r\n(?:content-length|l)[ \t]*:([^\r]*)/gi;
const [CR, LF] = [13, 10];

export type Frame =
  | { type: "message"; bytes: Uint8Array }
  /** Wants one CRLF back (RFC 5626 §3.5.1). */
  | { type: "ping" }
  /** There is no telling where the next message starts, so nothing follows. */
  | { type: "fault"; fault: string };

/** Cuts a stream into messages by their Content-Length (RFC 3261 §18.3). */
export class Framer {
  #waiting = Buffer.alloc(0);
  #lineBreaks = 0;
  #failed = false;

  take(bytes: Uint8Array): Frame[] {
    if (this.#failed) return [];
    this.#waiting = Buffer.concat([this.#waiting, bytes]);
    const frames: Frame[] = [];
    while (!this.#failed) {
      if (this.#skipLineBreaks()) frames.push({ type: "ping" });
      const frame = this.#next();
      if (!frame) break;
      frames.push(frame);
    }
    return frames;
  }

  /** Says whether they made up a ping. */
  #skipLineBreaks(): boolean {
    let at = 0;
    for (; this.#waiting[at] === CR || this.#waiting[at] === LF; at++) if (this.#waiting[at] === LF) this.#lineBreaks++;
    this.#waiting = this.#waiting.subarray(at);
    const isPing = this.#lineBreaks >= 2;
    if (isPing || this.#waiting.length > 0) this.#lineBreaks = 0;
    return isPing;
  }

  /** The next line break answers a ping of this end's, and is no half of one from the far end. */
  expectPong(): void {
    this.#lineBreaks = -1;
  }

  #next(): Frame | undefined {
    const tooLarge = `a message was over ${MAX_SIP_BYTES / 1024} KiB`;
    const headEnd = this.#waiting.indexOf("\r\n\r\n");
    if (headEnd < 0) return this.#waiting.length > MAX_SIP_BYTES ? this.#fail(tooLarge) : undefined;
    const lengths = [...this.#waiting.toString("latin1", 0, headEnd).matchAll(CONTENT_LENGTH)];
    const [length = "", ...others] = new Set(lengths.map(([, value = ""]) => value.trim()));
    if (!/^\d+$/.test(length) || others.length > 0) return this.#fail("a message had no usable Content-Length");
    const end = headEnd + 4 + Number(length);
    if (end > MAX_SIP_BYTES) return this.#fail(tooLarge);
    if (end > this.#waiting.length) return undefined;
    const bytes = this.#waiting.subarray(0, end);
    this.#waiting = this.#waiting.subarray(end);
    return { type: "message", bytes };
  }

  #fail(fault: string): Frame {
    this.#failed = true;
    this.#waiting = Buffer.alloc(0);
    return { type: "fault", fault };
  }
}
