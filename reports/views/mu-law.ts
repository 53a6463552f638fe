// The continuous μ-law curve, in one signed byte a sample. It is for listening only, and is not G.711's table.
const MU = 255;
const STEPS = 127;

/** `level` is from -1 to 1. */
export function compress(level: number): number {
  return Math.sign(level) * Math.round((STEPS * Math.log1p(MU * Math.abs(level))) / Math.log1p(MU));
}

export function expand(code: number): number {
  return (Math.sign(code) * ((1 + MU) ** (Math.abs(code) / STEPS) - 1)) / MU;
}
