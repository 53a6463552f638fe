// ITU-T G.722 at 64 kbit/s. Each byte holds two samples: 2 bits for the band above 4 kHz, then 6 for the one below.
import type { Decoder } from "../../../rig/ports/wire.ts";
import { concealing } from "./conceal.ts";
import { Band, limit, saturate } from "./g722-band.ts";

const SAMPLE_RATE = 16_000;
/** RFC 3551 §4.5.2. */
const CLOCK_RATE = 8000;
/** The 22 samples of the filters that split and join the bands. */
export const G722_DELAY_MS = 1.375;

/** The even taps of those filters. The odd ones are the same, backwards. */
const TAPS = [3, -11, 12, 32, -210, 951, 3876, -805, 362, -156, 53, -11];
/** Where each of the low band's 30 intervals ends, but the last, and the level that it stands for. */
const LOW_EDGES = [
  35, 72, 110, 150, 190, 233, 276, 323, 370, 422, 473, 530, 587, 650, 714, 786, 858, 940, 1023, 1121, 1219, 1339, 1458,
  1612, 1765, 1980, 2195, 2557, 2919,
];
const LOW_LEVELS = [
  17, 54, 91, 130, 170, 211, 254, 300, 347, 396, 447, 501, 558, 618, 682, 750, 822, 899, 982, 1072, 1170, 1279, 1399,
  1535, 1689, 1873, 2088, 2376, 2738, 3101,
];
/** The low band adapts to its top four bits alone. */
const COARSE_LEVELS = [0, 150, 323, 530, 786, 1121, 1612, 2557];
const COARSE_STEP_CHANGES = [-60, -30, 58, 172, 334, 538, 1198, 3042];
const HIGH_EDGE = 564;
const HIGH_LEVELS = [-926, -202, 926, 202];
const HIGH_STEP_CHANGES = [798, -214];

function lowCode(interval: number, isNegative: boolean): number {
  if (!isNegative) return 61 - interval;
  return (interval < 2 ? 63 : 33) - interval;
}

/** The four codes that are never sent read as the smallest negative level. */
const LEVEL_OF_CODE = new Int16Array(64).fill(-17);
for (const [interval, level] of LOW_LEVELS.entries()) {
  LEVEL_OF_CODE[lowCode(interval, false)] = level;
  LEVEL_OF_CODE[lowCode(interval, true)] = -level;
}

/** The state of either end. */
class Bands {
  readonly low = new Band("low");
  readonly high = new Band("high");
  /** The filter's two outputs. */
  even = 0;
  odd = 0;
  readonly #history = new Int32Array(2 * TAPS.length);

  filter(first: number, second: number): void {
    const history = this.#history.copyWithin(0, 2);
    history[history.length - 2] = first;
    history[history.length - 1] = second;
    this.even = 0;
    this.odd = 0;
    for (let tap = 0; tap < TAPS.length; tap++) {
      this.even += (history[2 * tap] ?? 0) * (TAPS[tap] ?? 0);
      this.odd += (history[history.length - 1 - 2 * tap] ?? 0) * (TAPS[tap] ?? 0);
    }
  }

  adapt(code: number): void {
    const coarse = (code >> 2) & 15;
    const size = coarse < 8 ? (8 - coarse) & 7 : 15 - coarse;
    const level = COARSE_LEVELS[size] ?? 0;
    this.low.adapt(coarse < 8 ? -level : level, COARSE_STEP_CHANGES[size] ?? 0);
    this.high.adapt(HIGH_LEVELS[code >> 6] ?? 0, HIGH_STEP_CHANGES[(code >> 6) & 1] ?? 0);
  }
}

function isBelow(error: number, edge: number, { step }: Band): boolean {
  return (error < 0 ? ~error : error) < (edge * step) >> 12;
}

/** The encoder remembers what it was given, so each stream needs its own. */
export function g722Encoder(): (samples: Int16Array) => Uint8Array {
  const bands = new Bands();
  const { low, high } = bands;
  return (samples) => {
    const codes = new Uint8Array(samples.length >> 1);
    for (let at = 0; at < codes.length; at++) {
      bands.filter(samples[2 * at] ?? 0, samples[2 * at + 1] ?? 0);
      const lowError = saturate(((bands.odd + bands.even) >> 14) - low.estimate);
      const highError = saturate(((bands.odd - bands.even) >> 14) - high.estimate);
      let interval = 0;
      while (interval < LOW_EDGES.length && !isBelow(lowError, LOW_EDGES[interval] ?? 0, low)) interval++;
      const highCode = (highError < 0 ? 0 : 2) + (isBelow(highError, HIGH_EDGE, high) ? 1 : 0);
      const code = (highCode << 6) | lowCode(interval, lowError < 0);
      codes[at] = code;
      bands.adapt(code);
    }
    return codes;
  };
}

function rebuild(band: Band, level = 0): number {
  return limit(band.estimate + band.difference(level), -16_384, 16_383);
}

export function g722Decoder(): Decoder {
  const bands = new Bands();
  const decode = (codes: Uint8Array) => {
    const samples = new Int16Array(2 * codes.length);
    for (let at = 0; at < codes.length; at++) {
      const code = codes[at] ?? 0;
      const low = rebuild(bands.low, LEVEL_OF_CODE[code & 63]);
      const high = rebuild(bands.high, HIGH_LEVELS[code >> 6]);
      bands.adapt(code);
      bands.filter(low + high, low - high);
      samples[2 * at] = saturate(bands.odd >> 11);
      samples[2 * at + 1] = saturate(bands.even >> 11);
    }
    return samples;
  };
  return { clockRate: CLOCK_RATE, delayMs: G722_DELAY_MS, ...concealing(decode, SAMPLE_RATE) };
}
