import { quantile } from "../../rig/model/statistics.ts";

/** With fewer, the 95th percentile is only the maximum under another name. */
export const MIN_VALUES_FOR_P95 = 20;
/** With fewer, a percentage claims more than is known. */
export const MIN_EVENTS_FOR_SHARE = 10;

/** By nearest rank. A figure is null when there are too few values for it. */
export interface Spread {
  count: number;
  min: number | null;
  p50: number | null;
  p95: number | null;
  max: number | null;
}

export interface Rate {
  count: number;
  of: number;
  /** Occasions that could not be decided. They are not in `of`. */
  undecided: number;
  /** Null when `of` is small. */
  share: number | null;
}

export function rounded(value: number, decimals = 0): number {
  return Math.round(value * 10 ** decimals) / 10 ** decimals;
}

export function spreadOf(values: number[], decimals = 0): Spread {
  const at = (fraction: number) => {
    const value = quantile(values, fraction);
    return value === undefined ? null : rounded(value, decimals);
  };
  const count = values.length;
  return { count, min: at(0), p50: at(0.5), p95: count >= MIN_VALUES_FOR_P95 ? at(0.95) : null, max: at(1) };
}

export function rateOf(count: number, of: number, undecided = 0): Rate {
  return { count, of, undecided, share: of >= MIN_EVENTS_FOR_SHARE ? rounded(count / of, 4) : null };
}

/** "12%", with a decimal where rounding would hide that it is neither none nor all. */
export function percent(share: number): string {
  return `${rounded(share * 100, share < 0.01 || share > 0.99 ? 2 : 0)}%`;
}
