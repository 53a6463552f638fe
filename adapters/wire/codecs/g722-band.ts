// The adaptive part of ITU-T G.722, which its two sub-bands, and its encoder and decoder, all share.

/** Powers of two in 32 steps. */
const ANTILOG = Int16Array.from({ length: 32 }, (_, step) => Math.round(2048 * 2 ** (step / 32)));
const ZEROS = 6;

export function limit(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, value));
}

export function saturate(value: number): number {
  return limit(value, -32_768, 32_767);
}

/** The product with a fraction of 15 bits. */
function times(value: number, fraction: number): number {
  return (value * fraction) >> 15;
}

/** A quantiser's step size (§3.5), and a predictor with two poles and six zeros (§3.6). */
export class Band {
  /** The prediction of the next sample. */
  estimate = 0;
  step: number;
  readonly #maxLogStep: number;
  readonly #stepShift: number;
  readonly #zeros = new Int32Array(ZEROS);
  readonly #differences = new Int32Array(ZEROS);
  #logStep = 0;
  #zeroEstimate = 0;
  #pole1 = 0;
  #pole2 = 0;
  #lastSample = 0;
  #wasNegative = false;
  #wasNegativeBefore = false;

  constructor(which: "low" | "high") {
    this.#maxLogStep = which === "low" ? 18_432 : 22_528;
    this.#stepShift = which === "low" ? 8 : 10;
    this.step = this.#linearStep();
  }

  /** The difference from the estimate that a quantiser's level stands for. */
  difference(level: number): number {
    return times(this.step, level << 3);
  }

  /** Moves on one sample. */
  adapt(level: number, logStepChange: number): void {
    const difference = this.difference(level);
    const sample = saturate(2 * saturate(this.estimate + difference));
    this.#logStep = limit(times(this.#logStep, 32_512) + logStepChange, 0, this.#maxLogStep);
    this.step = this.#linearStep();
    this.#adaptPoles(this.#zeroEstimate + difference < 0);
    this.#adaptZeros(difference);
    const poleEstimate = saturate(times(sample, this.#pole1) + times(this.#lastSample, this.#pole2));
    this.#lastSample = sample;
    this.estimate = saturate(poleEstimate + this.#zeroEstimate);
  }

  #linearStep(): number {
    const mantissa = ANTILOG[(this.#logStep >> 6) & 31] ?? 0;
    return ((mantissa << (this.#logStep >> 11)) >> this.#stepShift) << 2;
  }

  #adaptPoles(isNegative: boolean): void {
    const sign1 = isNegative === this.#wasNegative ? 1 : -1;
    const sign2 = isNegative === this.#wasNegativeBefore ? 1 : -1;
    const pull = saturate(-sign1 * saturate(4 * this.#pole1)) >> 7;
    this.#pole2 = limit(pull + 128 * sign2 + times(this.#pole2, 32_512), -12_288, 12_288);
    const bound = 15_360 - this.#pole2;
    this.#pole1 = limit(192 * sign1 + times(this.#pole1, 32_640), -bound, bound);
    this.#wasNegativeBefore = this.#wasNegative;
    this.#wasNegative = isNegative;
  }

  #adaptZeros(difference: number): void {
    const gain = difference === 0 ? 0 : 128;
    let sum = 0;
    let newer = difference;
    for (let tap = 0; tap < ZEROS; tap++) {
      const older = this.#differences[tap] ?? 0;
      const zero = saturate(((older ^ difference) < 0 ? -gain : gain) + times(this.#zeros[tap] ?? 0, 32_640));
      sum += times(2 * newer, zero);
      this.#zeros[tap] = zero;
      this.#differences[tap] = newer;
      newer = older;
    }
    this.#zeroEstimate = saturate(sum);
  }
}
