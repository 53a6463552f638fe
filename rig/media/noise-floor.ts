import { powerToDb } from "../audio/level.ts";

/** Counted in the detector's 10 ms windows. */
const SMOOTHED = 3;
const BLOCK = 10;
const MEMORY_BLOCKS = 30;
/** Speech never holds its level this evenly for this long, so such a sound is the new floor at once. */
const STEADY_BLOCKS = 7;
const STEADY_RANGE_DB = 6;
/** Lost packets leave a hole of dead silence in the noise, which says nothing about its level. */
const DEAD_POWER = 10 ** (-70 / 10);
const MAX_HOLE = 40;

/** The quietest 30 ms of the last 3 s. Speech dips to it far more often than that. */
export class NoiseFloor {
  readonly #recent = new Float64Array(SMOOTHED);
  /** Before the call there was silence, so speech that starts with the first sample is still speech. */
  #block = { min: 0, max: 0 };
  #blocks = [this.#block];
  #floor = 0;
  #windows = 0;
  #deadWindows = 0;

  /** Takes the power of the next window, and gives the floor in dB. */
  push(power: number): number {
    this.#deadWindows = power < DEAD_POWER ? this.#deadWindows + 1 : 0;
    const isHole = this.#deadWindows > 0 && this.#deadWindows <= MAX_HOLE && this.#floor > DEAD_POWER;
    if (!isHole) this.#take(power);
    return powerToDb(this.#floor);
  }

  #take(power: number): void {
    this.#recent[this.#windows % SMOOTHED] = power;
    let smoothed = 0;
    for (let age = SMOOTHED - 1; age >= 0; age--) smoothed += this.#recent[(this.#windows - age) % SMOOTHED] ?? 0;
    smoothed /= Math.min(SMOOTHED, this.#windows + 1);
    if (this.#windows++ % BLOCK === 0) this.#startBlock(smoothed);
    this.#block.min = Math.min(this.#block.min, smoothed);
    this.#block.max = Math.max(this.#block.max, smoothed);
    this.#floor = Math.min(this.#floor, smoothed);
  }

  #startBlock(power: number): void {
    const last = this.#blocks.slice(-STEADY_BLOCKS);
    const rangeDb = powerToDb(last.reduce((most, { max }) => Math.max(most, max), 0)) - powerToDb(lowest(last));
    if (last.length === STEADY_BLOCKS && rangeDb < STEADY_RANGE_DB) this.#blocks = last;
    this.#block = { min: power, max: power };
    if (this.#blocks.push(this.#block) > MEMORY_BLOCKS) this.#blocks.shift();
    this.#floor = lowest(this.#blocks);
  }
}

function lowest(blocks: { min: number }[]): number {
  return blocks.reduce((least, { min }) => Math.min(least, min), Number.POSITIVE_INFINITY);
}
