import type { Clock } from "../../../rig/ports/clock.ts";
import type { AudioDelta } from "./events.ts";

interface Part {
  item_id: string;
  content_index: number;
  lengthMs: number;
  /** When its last sample will have been played, by the clock. */
  endMs: number;
}

/** Follows the caller's ear, since audio comes faster than it is played, and the model must learn how much was heard. */
export class Playout {
  readonly #clock: Clock;
  #parts: Part[] = [];

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  add({ item_id, content_index }: AudioDelta, lengthMs: number): void {
    const nowMs = this.#clock.nowMs();
    const last = this.#parts.at(-1);
    const endMs = Math.max(nowMs, last?.endMs ?? nowMs) + lengthMs;
    if (last?.item_id === item_id && last.content_index === content_index) {
      Object.assign(last, { endMs, lengthMs: last.lengthMs + lengthMs });
    } else {
      this.#parts = [...this.#parts.filter((part) => part.endMs > nowMs), { item_id, content_index, lengthMs, endMs }];
    }
  }

  /** Gives how much was played of each part that is cut short. One that is `streaming` is, even if it has run dry. */
  cut(streaming: boolean) {
    const nowMs = this.#clock.nowMs();
    const parts = this.#parts.splice(0);
    return parts
      .filter((part) => part.endMs > nowMs || (streaming && part === parts.at(-1)))
      .map(({ item_id, content_index, lengthMs, endMs }) => {
        const playedMs = lengthMs - Math.max(0, endMs - nowMs);
        return { item_id, content_index, audio_end_ms: Math.max(0, Math.floor(playedMs)) };
      });
  }
}
