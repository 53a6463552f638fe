import type { Clip } from "../../../rig/audio/clip.ts";
import { Speaker } from "../../../rig/media/speaker.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import type { Wire } from "../../../rig/ports/wire.ts";
import type { TurnTaking } from "./turn-taking.ts";

const SENTENCE_GAP_MS = 200;

/** A sentence and its sound, at the wire's sample rate. */
export interface Spoken {
  sentence: string;
  clip: Clip;
}

export interface MouthParts {
  wire: Wire;
  clock: Clock;
  turnTaking: Pick<TurnTaking, "flushes" | "drainsQueue">;
  onSent(frame: Int16Array): void;
  /** Runs every 20 ms until the mouth is closed. */
  onFrame(): void;
}

/** Says sentences over a wire, and knows which of them the caller has yet to hear. */
export class Mouth {
  readonly #wire: Wire;
  readonly #turnTaking: MouthParts["turnTaking"];
  readonly #speaker: Speaker;
  readonly #elapsedMs: () => number;
  #queued: { spoken: Spoken; endMs: number }[] = [];
  #stuck: Spoken[] = [];
  #endMs = 0;

  constructor({ wire, clock, turnTaking, onSent, onFrame }: MouthParts) {
    const originMs = clock.nowMs();
    this.#wire = wire;
    this.#turnTaking = turnTaking;
    this.#elapsedMs = () => clock.nowMs() - originMs;
    this.#speaker = new Speaker(wire, clock, originMs, {
      send(frame, index) {
        onSent(frame);
        wire.pack(frame, index)();
      },
      onTick: onFrame,
    });
  }

  /** How long ago it stopped speaking, or was opened. Negative while it speaks. */
  get quietMs(): number {
    return this.#stuck.length > 0 ? -Infinity : this.#elapsedMs() - this.#endMs;
  }

  get speaking(): boolean {
    return this.quietMs < 0;
  }

  say(speech: Spoken[]): void {
    if (speech.length === 0) return;
    this.#wire.sendText?.(speech.map(({ sentence }) => sentence).join(" "));
    const flowing = this.#turnTaking.drainsQueue ? speech.length : Math.ceil(speech.length / 2);
    this.#queued = [];
    this.#play(speech.slice(0, flowing));
    this.#stuck = speech.slice(flowing);
  }

  /** The caller has made a sound. */
  wake(): void {
    this.#play(this.#stuck.splice(0));
  }

  /** Falls silent, and returns the sentences that were not heard to their end. */
  stop(): Spoken[] {
    if (this.#turnTaking.flushes) {
      this.#speaker.stop();
      this.#wire.clear?.();
    }
    this.#endMs = this.#elapsedMs();
    return this.#queued
      .splice(0)
      .filter(({ endMs }) => endMs > this.#endMs)
      .map(({ spoken }) => spoken);
  }

  close(): void {
    this.#speaker.close();
  }

  #play(speech: Spoken[]): void {
    for (const spoken of speech) {
      this.#endMs = this.#speaker.play(spoken.clip.samples, this.#endMs + SENTENCE_GAP_MS).endMs;
      this.#queued.push({ spoken, endMs: this.#endMs });
    }
  }
}
