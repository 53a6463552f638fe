// Keys as pairs of tones in the audio (ITU-T Q.23 and Q.24).
import { FULL_SCALE, joinSamples, samplesIn } from "../../../rig/audio/clip.ts";
import { energyBetween } from "../../../rig/audio/level.ts";
import { RigError } from "../../../rig/model/errors.ts";

const KEYPAD = "123A456B789C*0#D";
const ROWS_HZ = [697, 770, 852, 941];
const COLUMNS_HZ = [1209, 1336, 1477, 1633];
/** Each tone's peak: about -10 dBm0. */
const AMPLITUDE = 0.22 * FULL_SCALE;

const WINDOW_MS = 20;
const HOP_MS = 5;
/** The windows that always fit inside a press of 40 ms. */
const PRESS_HOPS = 4;
/** A pause of 40 ms ends a press, and a dropout of 20 ms does not. */
const RELEASE_HOPS = 5;
const MIN_POWER = 10 ** (-45 / 10);
/** The share of a window's power that the two tones must have, to start a press and to keep it up. */
const PRESS_SHARE = 0.8;
const HOLD_SHARE = 0.3;
/** Q.24 has the row up to 8 dB above the column, or 4 dB below. A short window misjudges each by a little. */
const TWIST_DB = { least: -6, most: 10 };
/** A tone that is nearest to one of the outer two is too far off. */
const DETUNINGS = [0.97, 0.98, 0.99, 1, 1.01, 1.02, 1.03];

export function keyTone(key: string, lengthMs: number, sampleRate: number): Int16Array {
  const place = key.length === 1 ? KEYPAD.indexOf(key.toUpperCase()) : -1;
  if (place < 0) throw new RigError({ code: "internal", message: `A phone has no key "${key}".` });
  const wave = (hz = 0, at = 0) => Math.sin((2 * Math.PI * hz * at) / sampleRate);
  return Int16Array.from(
    { length: samplesIn(lengthMs, sampleRate) },
    (_, at) => AMPLITUDE * (wave(ROWS_HZ[place >> 2], at) + wave(COLUMNS_HZ[place & 3], at)),
  );
}

type Heard = { key: string; isClean: boolean };

/** Finds the presses in one stream of audio. */
export class ToneDetector {
  readonly #sampleRate: number;
  /** Reused, since it takes every packet of every call. */
  #unread: Int16Array = new Int16Array(0);
  #unreadCount = 0;
  #run: { key: string | undefined; hops: number } = { key: undefined, hops: 0 };
  #down: { key: string; missedHops: number } | undefined;

  constructor(sampleRate: number) {
    this.#sampleRate = sampleRate;
  }

  /** The keys that go down in these next samples. Each is found some 35 ms after it starts. */
  push(samples: Int16Array): string[] {
    const size = samplesIn(WINDOW_MS, this.#sampleRate);
    const hop = samplesIn(HOP_MS, this.#sampleRate);
    const keys: string[] = [];
    const count = this.#unreadCount + samples.length;
    if (count > this.#unread.length) this.#unread = joinSamples([this.#unread, samples]);
    this.#unread.set(samples, this.#unreadCount);
    let at = 0;
    while (at + size <= count) {
      // Between presses, only the last window that a press would need is heard, unless that one has a key in it.
      if (!this.#down && !this.#run.key) {
        const lastAt = at + (PRESS_HOPS - 1) * hop;
        if (lastAt + size > count) break;
        if (!this.#hear(lastAt, size)?.isClean) {
          at = lastAt + hop;
          continue;
        }
      }
      const key = this.#step(this.#hear(at, size));
      if (key) keys.push(key);
      at += hop;
    }
    this.#unread.copyWithin(0, at, count);
    this.#unreadCount = count - at;
    return keys;
  }

  #step(heard: Heard | undefined): string | undefined {
    if (this.#down) this.#down.missedHops = heard?.key === this.#down.key ? 0 : this.#down.missedHops + 1;
    if (this.#down?.missedHops === RELEASE_HOPS) this.#down = undefined;
    const key = heard?.isClean ? heard.key : undefined;
    this.#run = { key, hops: key === this.#run.key ? this.#run.hops + 1 : 1 };
    if (key === undefined || this.#run.hops < PRESS_HOPS || key === this.#down?.key) return undefined;
    this.#down = { key, missedHops: 0 };
    return key;
  }

  #hear(at: number, size: number): Heard | undefined {
    const total = energyBetween(this.#unread, at, at + size) / size / FULL_SCALE ** 2;
    return total < MIN_POWER ? undefined : this.#keyIn(this.#unread.subarray(at, at + size), total);
  }

  #keyIn(window: Int16Array, total: number): Heard | undefined {
    const strongest = (frequenciesHz: number[]) => strongestTone(window, this.#sampleRate, frequenciesHz);
    const [row, column] = [strongest(ROWS_HZ), strongest(COLUMNS_HZ)];
    if (row.power + column.power < HOLD_SHARE * total) return undefined;

    const tune = (hz: number) => strongest(DETUNINGS.map((detuning) => detuning * hz));
    const [low, high] = [tune(row.hz), tune(column.hz)];
    const twistDb = 10 * Math.log10(low.power / high.power);
    const isClean =
      [low, high].every(({ index }) => index > 0 && index < DETUNINGS.length - 1) &&
      low.power + high.power >= PRESS_SHARE * total &&
      twistDb >= TWIST_DB.least &&
      twistDb <= TWIST_DB.most;
    return { key: KEYPAD.charAt(4 * row.index + column.index), isClean };
  }
}

/** By Goertzel's method, for two frequencies at a time, since each step must wait for the one before. */
function strongestTone(window: Int16Array, sampleRate: number, frequenciesHz: number[]) {
  const factorAt = (index: number) => 2 * Math.cos((2 * Math.PI * (frequenciesHz[index] ?? 0)) / sampleRate);
  const best = { index: 0, hz: 0, power: -1 };
  const weigh = (index: number, factor: number, last: number, before: number) => {
    const power = (2 * (last * last + before * before - factor * last * before)) / (window.length * FULL_SCALE) ** 2;
    const hz = frequenciesHz[index];
    if (hz === undefined || power <= best.power) return;
    best.index = index;
    best.hz = hz;
    best.power = power;
  };
  for (let index = 0; index < frequenciesHz.length; index += 2) {
    const factorA = factorAt(index);
    const factorB = factorAt(index + 1);
    let lastA = 0;
    let lastB = 0;
    let beforeA = 0;
    let beforeB = 0;
    for (let at = 0; at < window.length; at++) {
      const sample = window[at] ?? 0;
      const nextA = sample - beforeA + factorA * lastA;
      const nextB = sample - beforeB + factorB * lastB;
      beforeA = lastA;
      beforeB = lastB;
      lastA = nextA;
      lastB = nextB;
    }
    weigh(index, factorA, lastA, beforeA);
    weigh(index + 1, factorB, lastB, beforeB);
  }
  return best;
}
