import type { PassK } from "../../rig/measure/pass-k.ts";
import { count } from "../../rig/model/wording.ts";
import type { Consistency } from "./consistency.ts";
import { percent } from "./figures.ts";

export const CONSISTENCY_NOTE = "pass^k: the chance that k calls of a cell all pass, with its 90% interval";

/** A heading and a row for each channel. A rate that rests on fewer cells than the first says so. */
export function passKTable({ rates }: Consistency): string[][] {
  const ks = [...new Set(rates.flatMap(({ passK }) => passK.map(({ k }) => k)))].sort((a, b) => a - b);
  const rows = rates.map(({ channel, apart, passK }) => {
    const all = passK[0]?.cells ?? 0;
    const describe = ({ estimate, low, high, cells }: PassK) =>
      `${percent(estimate)} (${Math.floor(low * 100)}–${Math.ceil(high * 100)})${cells < all ? ` in ${count(cells, "cell")}` : ""}`;
    const figures = ks.map((k) => passK.filter((row) => row.k === k).map(describe)[0] ?? "–");
    return [apart ? `${channel}, ${apart}` : channel, count(all, "cell"), ...figures];
  });
  return rows.length > 0 ? [["", "", ...ks.map((k) => `pass^${k}`)], ...rows] : [];
}
