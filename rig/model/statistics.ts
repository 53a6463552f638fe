/** The nearest-rank value at `fraction` of the way up, or undefined if there are none. */
export function quantile(values: ArrayLike<number>, fraction: number): number | undefined {
  return quantileOfSorted(new Float64Array(values).sort(), fraction);
}

export function quantileOfSorted(sorted: ArrayLike<number>, fraction: number): number | undefined {
  return sorted[Math.max(0, Math.ceil(fraction * sorted.length) - 1)];
}
