import type { CheckSpec } from "./pack.ts";

const CONDITIONS = ["if", "before", "after"] as const;

/** A check and all of its conditions. */
export function checksIn(check: CheckSpec): CheckSpec[] {
  return [check, ...CONDITIONS.flatMap((key) => (check[key] ? checksIn(check[key]) : []))];
}
