/** Changes a signal in place, and carries its state from one frame to the next. */
export type Filter = (signal: Float32Array) => void;

const FLAT_Q = Math.SQRT1_2;

/** One second-order section, by the formulae of the W3C's Audio EQ Cookbook. A band-pass peaks at 0 dB. */
export function biquad(pass: "low" | "high" | "band", hz: number, sampleRate: number, q = FLAT_Q): Filter {
  const angle = (2 * Math.PI * hz) / sampleRate;
  const cos = Math.cos(angle);
  const alpha = Math.sin(angle) / (2 * q);
  const b0 = { low: (1 - cos) / 2, high: (1 + cos) / 2, band: alpha }[pass] / (1 + alpha);
  const b1 = { low: 2, high: -2, band: 0 }[pass] * b0;
  const b2 = pass === "band" ? -b0 : b0;
  const a1 = (-2 * cos) / (1 + alpha);
  const a2 = (1 - alpha) / (1 + alpha);
  let first = 0;
  let second = 0;
  return (signal) => {
    for (let at = 0; at < signal.length; at++) {
      const input = signal[at] ?? 0;
      const output = b0 * input + first;
      first = b1 * input - a1 * output + second;
      second = b2 * input - a2 * output;
      signal[at] = output;
    }
    // In silence the state would decay into denormal numbers, which are slow.
    if (Math.abs(first) + Math.abs(second) < 1e-9) first = second = 0;
  };
}
