import { powerToDb } from "../audio/level.ts";

/** Counted in the detector's 10 ms windows. */
const SMOOTHED = 3;
const BLOCK = 10;
const MEMORY_BLOCKS = 30;
/** Speech never holds its level this evenly for this long, so such a sound is the new floor at once. */
const STEADY_BLOCKS = 7;
const STEADY_RANGE_DB = 6;
/** Lost packets leave a hole of dead silence in the noise, which says nothing about its level. */
const DEAD_DB = -70;
const MAX_HOLE = 40;

/** The quietest 30 ms of the last 3 s. Speech dips to it far more often than that. */
export class NoiseFloor {
  #recent: number[] = [];
  /** Before the call there was silence, so speech that starts with the first sample is still speech. */
  #blocks: { min: number; max: number }[] = [{ min: 0, max: 0 }];
  #windows = 0;
  #deadWindows = 0;

  /** Takes the power of the next window, and gives the floor in dB. */
  push(power: number): number {
    this.#deadWindows = powerToDb(power) < DEAD_DB ? this.#deadWindows + 1 : 0;
    const isHole = this.#deadWindows > 0 && this.#deadWindows <= MAX_HOLE && this.#floorDb > DEAD_DB;
    if (!isHole) this.#take(power);
    return this.#floorDb;
  }

  get #floorDb(): number {
    return powerToDb(Math.min(...this.#blocks.map(({ min }) => min)));
  }

  #take(power: number): void {
    this.#recent = [...this.#recent.slice(1 - SMOOTHED), power];
    const smoothed = this.#recent.reduce((sum, each) => sum + each) / this.#recent.length;
    if (this.#windows++ % BLOCK === 0) this.#startBlock(smoothed);
    const block = this.#blocks.at(-1);
    if (block) Object.assign(block, { min: Math.min(block.min, smoothed), max: Math.max(block.max, smoothed) });
  }

  #startBlock(power: number): void {
    const last = this.#blocks.slice(-STEADY_BLOCKS);
    const rangeDb =
      powerToDb(Math.max(...last.map(({ max }) => max))) - powerToDb(Math.min(...last.map(({ min }) => min)));
    const steady = last.length === STEADY_BLOCKS && rangeDb < STEADY_RANGE_DB;
    this.#blocks = [...(steady ? last : this.#blocks.slice(1 - MEMORY_BLOCKS)), { min: power, max: power }];
  }
}
