import type { Difference, MeasureChange, MeasureName, RateChange, Tally } from "../model/comparison.ts";
import { duration, percent } from "../model/wording.ts";

export const MEASURE_NAMES: Record<MeasureName, string> = {
  replyMs: "Reply time",
  slowestReplyMs: "Slowest reply",
  postDialMs: "Post-dial delay",
  roundTripMs: "Round trip",
  lossFromAgent: "Loss from the agent",
  lossToAgent: "Loss to the agent",
  jitterFromAgentMs: "Jitter from the agent",
  jitterToAgentMs: "Jitter to the agent",
};

export const outOf = ({ count, of }: Tally) => `${count} of ${of}`;

export function amountOf(measure: MeasureName, value: number): string {
  return measure.startsWith("loss") ? percent(value) : duration(value);
}

function signed(value: number, show: (size: number) => string): string {
  const size = show(Math.abs(value));
  return Number.parseFloat(size) === 0 ? size : `${value < 0 ? "−" : "+"}${size}`;
}

/** "−40 points (−62 to −18)". */
export function pointsOf({ estimate, low, high }: Difference): string {
  const points = (share: number) => signed(share, (size) => String(Math.round(size * 100)));
  return `${points(estimate)} points (${points(low)} to ${points(high)})`;
}

/** "+410 ms (+380 ms to +440 ms)". */
export function shiftInWords(measure: MeasureName, { estimate, low, high }: Difference): string {
  const amount = (value: number) => signed(value, (size) => amountOf(measure, size));
  return `${amount(estimate)} (${amount(low)} to ${amount(high)})`;
}

/** "10 of 10 before, and 2 of 5 now, then 8 of 20 fresh repeats: −60 points (−75 to −33)". */
export function rateInWords({ baseline, candidate, fresh, difference }: RateChange): string {
  const repeats = fresh ? `, then ${outOf(fresh)} fresh repeats` : "";
  return `${outOf(baseline)} before, and ${outOf(candidate)} now${repeats}${difference ? `: ${pointsOf(difference)}` : ""}`;
}

export function measureInWords({ measure, baseline, candidate, difference }: MeasureChange): string {
  const shift = difference ? `: ${shiftInWords(measure, difference)}` : "";
  return `${amountOf(measure, baseline.mean)} before, and ${amountOf(measure, candidate.mean)} now${shift}`;
}
