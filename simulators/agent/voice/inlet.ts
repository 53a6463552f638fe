import { joinSamples, samplesIn } from "../../../rig/audio/clip.ts";
import { type AudioInput, Ear } from "../../../rig/media/ear.ts";
import type { Clock } from "../../../rig/ports/clock.ts";
import { FRAME_MS, type Wire } from "../../../rig/ports/wire.ts";

/**
 * The caller's audio, as fast as it arrives. Frames that are only late are waited for: filling in for them
 * would drop the noise floor, and steady noise would then sound like speech.
 */
export class Inlet {
  readonly #wire: Wire;
  readonly #clock: Clock;
  readonly #stoppedMs: number;
  #streamed: Int16Array[] = [];
  #packets: { ear: Ear; originMs: number } | undefined;
  #lastArrivalMs: number | undefined;

  constructor(wire: Wire, clock: Clock, stoppedMs: number) {
    this.#stoppedMs = stoppedMs;
    this.#wire = wire;
    this.#clock = clock;
  }

  take(input: Exclude<AudioInput, { type: "mark" }>): void {
    const nowMs = this.#clock.nowMs();
    this.#lastArrivalMs = nowMs;
    if (input.type === "stream") this.#streamed.push(input.samples);
    else (this.#packets ??= { ear: new Ear(this.#wire, this.#clock, nowMs), originMs: nowMs }).ear.take(input);
  }

  /** Call it every frame. */
  read(): Int16Array {
    if (this.#lastArrivalMs === undefined) return new Int16Array();
    const nowMs = this.#clock.nowMs();
    const hasStopped = nowMs - this.#lastArrivalMs > this.#stoppedMs;
    if (this.#packets)
      return this.#packets.ear.read((hasStopped ? nowMs : this.#lastArrivalMs) - this.#packets.originMs);
    if (hasStopped) this.#streamed.push(new Int16Array(samplesIn(FRAME_MS, this.#wire.sampleRate)));
    return joinSamples(this.#streamed.splice(0));
  }
}
