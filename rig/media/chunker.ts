import { joinSamples } from "../audio/clip.ts";
import type { LegEvent } from "../ports/channel.ts";

type Track = "caller" | "sent" | "heard";

/** Gathers frames into chunks, so that no frame crosses a thread by itself. */
export class Chunker {
  readonly #parts: Record<Track, Int16Array[]> = { caller: [], sent: [], heard: [] };

  add(track: Track, samples: Int16Array): void {
    this.#parts[track].push(samples);
  }

  take(): Extract<LegEvent, { type: "chunk" }> {
    const drain = (track: Track) => joinSamples(this.#parts[track].splice(0));
    return { type: "chunk", caller: drain("caller"), sent: drain("sent"), heard: drain("heard") };
  }
}
