import type { Clip } from "../../../rig/audio/clip.ts";
import { Speaker } from "../../../rig/media/speaker.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Wire } from "../../../rig/ports/wire.ts";

const SENTENCE_GAP_MS = 200;

/** A sentence and its sound, at the wire's sample rate. */
export interface Spoken {
  sentence: string;
  clip: Clip;
}

/** Says sentences over a wire, and knows which of them the caller has yet to hear. */
export class Mouth {
  readonly #wire: Wire;
  readonly #speaker: Speaker;
  readonly #elapsedMs: () => number;
  #queued: { spoken: Spoken; endMs: number }[] = [];
  #endMs = 0;

  /** `onFrame` runs every 20 ms until it is closed. */
  constructor(wire: Wire, clock: Clock, onFrame: () => void) {
    const originMs = clock.nowMs();
    this.#wire = wire;
    this.#elapsedMs = () => clock.nowMs() - originMs;
    this.#speaker = new Speaker(wire, clock, originMs, { onTick: onFrame });
  }

  /** How long ago it stopped speaking, or was opened. Negative while it speaks. */
  get quietMs(): number {
    return this.#elapsedMs() - this.#endMs;
  }

  get speaking(): boolean {
    return this.quietMs < 0;
  }

  say(speech: Spoken[]): void {
    if (speech.length === 0) return;
    this.#wire.sendText?.(speech.map(({ sentence }) => sentence).join(" "));
    this.#queued = speech.map((spoken) => {
      this.#endMs = this.#speaker.play(spoken.clip.samples, this.#endMs + SENTENCE_GAP_MS).endMs;
      return { spoken, endMs: this.#endMs };
    });
  }

  /** Falls silent, and returns the sentences that were not heard to their end. */
  stop(): Spoken[] {
    this.#speaker.stop();
    this.#wire.clear?.();
    this.#endMs = this.#elapsedMs();
    return this.#queued
      .splice(0)
      .filter(({ endMs }) => endMs > this.#endMs)
      .map(({ spoken }) => spoken);
  }

  close(): void {
    this.#speaker.close();
  }
}
