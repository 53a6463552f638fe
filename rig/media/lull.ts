import { samplesIn } from "../audio/clip.ts";
import { levelDb, SILENCE_DB } from "../audio/level.ts";

const LULL_MS = 200;
const ALWAYS_QUIET_DB = -55;
const BELOW_LOUDEST_DB = 16;

/** Spots the lulls between speech, in which playout can slip back to its place without harming a word. */
export class LullWatch {
  readonly #lullSamples: number;
  #loudestDb = SILENCE_DB;
  #quietSamples = 0;

  constructor(sampleRate: number) {
    this.#lullSamples = samplesIn(LULL_MS, sampleRate);
    this.#quietSamples = this.#lullSamples;
  }

  /** Whether these next samples are quiet, and follow a quiet stretch. */
  isLull(samples: Int16Array): boolean {
    const db = levelDb(samples);
    this.#loudestDb = Math.max(this.#loudestDb, db);
    const quiet = db < Math.max(ALWAYS_QUIET_DB, this.#loudestDb - BELOW_LOUDEST_DB);
    const settled = this.#quietSamples >= this.#lullSamples;
    this.#quietSamples = quiet ? this.#quietSamples + samples.length : 0;
    return quiet && settled;
  }
}
