import { amountOf, MEASURE_NAMES, outOf, pointsOf, shiftInWords } from "../../rig/compare/wording.ts";
import type { Change, ChannelChange, Comparison, RateChange } from "../../rig/model/comparison.ts";
import { CONCERNS, type Concern } from "../../rig/model/pack.ts";
import { count } from "../../rig/model/wording.ts";
import { callLabel } from "./call-facts.ts";

const MAX_ROWS = 10;
export const FIGURE_HEADS = ["Baseline", "Candidate", "Change (90% interval)"];

const CONCERN_NAMES: Record<Concern, string> = {
  task: "Task completed",
  policy: "Policy kept",
  communication: "Communicated well",
};

export interface FigureRow {
  label: string;
  baseline: string;
  candidate: string;
  /** With its interval. */
  difference: string;
  change?: Change;
}

export interface FigureTable {
  title: string;
  note?: string;
  rows: FigureRow[];
}

function rateRow(label: string, { baseline, candidate, fresh, difference, change }: RateChange): FigureRow {
  return {
    label,
    baseline: outOf(baseline),
    candidate: `${outOf(candidate)}${fresh ? `, then ${outOf(fresh)}` : ""}`,
    difference: difference ? pointsOf(difference) : "",
    change,
  };
}

const isSpotless = ({ baseline, candidate }: RateChange) =>
  baseline.count === baseline.of && candidate.count === candidate.of;

/** The worst first, and the rest as a note. */
function worstOf<Rate extends RateChange>(rates: Rate[], labelOf: (rate: Rate) => string, what: string) {
  const size = ({ difference, change }: Rate) =>
    Math.abs(difference?.estimate ?? 0) + (change === "regressed" ? 2 : change === "improved" ? 1 : 0);
  const shown = rates.toSorted((a, b) => size(b) - size(a)).slice(0, MAX_ROWS);
  const more = rates.length - shown.length;
  return {
    rows: shown.map((rate) => rateRow(labelOf(rate), rate)),
    note: more > 0 ? `${count(more, `more ${what}`)} in the JSON` : undefined,
  };
}

export function tablesOf(comparison: Comparison): FigureTable[] {
  const { passRate, holdout, concerns, rig, requirements, channels, cells, control } = comparison;
  const happened = ({ baseline, candidate }: RateChange) => baseline.count + candidate.count > 0;
  const outcomes = [
    rateRow("Passed, of those decided", passRate),
    ...(control ? [rateRow("The same for the control", control.passRate)] : []),
    ...(holdout ? [rateRow("Holdout passed", holdout)] : []),
    ...CONCERNS.flatMap((concern) => (concerns[concern] ? [rateRow(CONCERN_NAMES[concern], concerns[concern])] : [])),
    ...(happened(rig.recovered)
      ? [rateRow("Passed at the first attempt", rig.passedAtFirst), rateRow("Passed on a retry", rig.recovered)]
      : []),
    ...(happened(rig.inconclusive) ? [rateRow("Inconclusive", rig.inconclusive)] : []),
    rateRow("Rig and set-up errors", rig.errors),
  ];
  const watched = requirements.filter((each) => each.difference && (each.critical || !isSpotless(each)));
  const moved = cells.filter(
    ({ change, suspect, fresh }) => suspect || fresh || change === "regressed" || change === "improved",
  );
  return [
    { title: "Calls", rows: outcomes },
    {
      title: "Requirements",
      ...worstOf(watched, (each) => `${each.requirement}${each.critical ? " (critical)" : ""}`, "requirement"),
    },
    ...channels.map((channel) => channelTable(channel, comparison)),
    { title: "Cells that stood out", ...worstOf(moved, (cell) => callLabel({ ...cell, repeat: 1 }), "cell") },
  ];
}

function channelTable(change: ChannelChange, { channels, control }: Comparison): FigureTable {
  const { channel, baselineChannel, passRate, answerRate, measures, media, rung } = change;
  const natural = control?.channels.find((each) => each.channel === baselineChannel)?.measures;
  const rows: FigureRow[] = [
    ...(channels.length > 1 ? [rateRow("Passed", passRate)] : []),
    ...(rung === "text" && isSpotless(answerRate) ? [] : [rateRow("Answered", answerRate)]),
    ...measures.flatMap((own) => {
      const same = own.change === "unchanged" ? undefined : natural?.find(({ measure }) => measure === own.measure);
      return [own, ...(same ? [same] : [])].map((each) => ({
        label: each === own ? MEASURE_NAMES[each.measure] : "  the control's",
        baseline: amountOf(each.measure, each.baseline.mean),
        candidate: amountOf(each.measure, each.candidate.mean),
        difference: each.difference ? shiftInWords(each.measure, each.difference) : "",
        change: each.change,
      }));
    }),
  ];
  if (media) {
    rows.push({
      label: "Codec",
      baseline: media.baseline.join(", "),
      candidate: media.candidate.join(", "),
      difference: "",
      change: media.change,
    });
  }
  return { title: `On ${channel}${channel === baselineChannel ? "" : `, against ${baselineChannel}`}`, rows };
}
