import { FULL_SCALE } from "../audio/clip.ts";
import { energyBetween, powerToDb } from "../audio/level.ts";
import { NoiseFloor } from "./noise-floor.ts";

const WINDOW_MS = 10;
const ABOVE_FLOOR_DB = 9;
export const AUDIBLE_DB = -58;
/** A shorter sound is a click. */
const MIN_SOUND_MS = 50;
const MAX_ONSET_GAP_MS = 60;

export type SoundEdge = { type: "sound-started" | "sound-stopped"; atMs: number };

/** Finds sound by its energy above steady noise. Its edges are good to about 10 ms, and the same on every pass. */
export class SoundDetector {
  readonly #sampleRate: number;
  readonly #pauseMs: number;
  #window = { index: 0, energy: 0, samples: 0 };
  #position = 0;
  readonly #floor = new NoiseFloor();
  #sound: { startMs: number; endMs: number; loudMs: number } | undefined;

  /** A sound stops once it has been followed by `pauseMs` of quiet. */
  constructor(sampleRate: number, pauseMs: number) {
    this.#sampleRate = sampleRate;
    this.#pauseMs = pauseMs;
  }

  get sounding(): boolean {
    return this.#sound !== undefined && this.#sound.loudMs >= MIN_SOUND_MS;
  }

  /** Takes the next samples, and gives the edges that they settle, timed from the first sample ever pushed. */
  push(samples: Int16Array): SoundEdge[] {
    const edges: SoundEdge[] = [];
    const window = this.#window;
    for (let at = 0; at < samples.length; ) {
      const windowEnd = Math.ceil(((window.index + 1) * WINDOW_MS * this.#sampleRate) / 1000);
      const count = Math.min(samples.length - at, windowEnd - this.#position);
      window.energy += energyBetween(samples, at, at + count);
      window.samples += count;
      at += count;
      this.#position += count;
      if (this.#position < windowEnd) break;
      const edge = this.#step(window.index, window.energy / window.samples / FULL_SCALE ** 2);
      if (edge) edges.push(edge);
      window.index++;
      window.energy = window.samples = 0;
    }
    return edges;
  }

  /** The edge of a sound that was still going when the audio ended. */
  finish(): SoundEdge[] {
    return this.#sound && this.sounding ? [{ type: "sound-stopped", atMs: this.#sound.endMs }] : [];
  }

  #step(index: number, power: number): SoundEdge | undefined {
    const startMs = index * WINDOW_MS;
    const endMs = startMs + WINDOW_MS;
    const wasSounding = this.sounding;
    if (powerToDb(power) > Math.max(AUDIBLE_DB, this.#floor.push(power) + ABOVE_FLOOR_DB)) {
      const sound = this.#sound ?? { startMs, endMs, loudMs: 0 };
      this.#sound = { startMs: sound.startMs, endMs, loudMs: sound.loudMs + WINDOW_MS };
      return !wasSounding && this.sounding ? { type: "sound-started", atMs: sound.startMs } : undefined;
    }
    const sound = this.#sound;
    if (!sound || endMs - sound.endMs < (wasSounding ? this.#pauseMs : MAX_ONSET_GAP_MS)) return undefined;
    this.#sound = undefined;
    return wasSounding ? { type: "sound-stopped", atMs: sound.endMs } : undefined;
  }
}

/** The pause that ends one of the agent's sounds, live and in the record alike. */
export const AGENT_PAUSE_MS = 400;
