/** The nearest-rank value at `fraction` of the way up, or undefined if there are none. */
export function quantile(values: ArrayLike<number>, fraction: number): number | undefined {
  return Float64Array.from(values).sort()[Math.max(0, Math.ceil(fraction * values.length) - 1)];
}
