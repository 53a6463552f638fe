import { groupBy } from "../model/collections.ts";
import type { CallsToSettle, Doubt, Margins, Movement } from "../model/comparison.ts";
import { count } from "../model/wording.ts";
import { cellId, describeCells } from "./cells.ts";
import type { ChannelPairs } from "./channels.ts";
import type { Decision } from "./decide.ts";
import { deadChannels, undecidedDoubts } from "./doubts.ts";
import type { Pair } from "./pairs.ts";
import { callsToSettleCell, callsToSettleMeasure, callsToSettleWhole, inAll, isNoWorse } from "./settle.ts";
import { pooled } from "./statistics/rates.ts";
import { MEASURE_NAMES, measureInWords, pointsOf } from "./wording.ts";

/** What the suspects would share, once they had the calls to be tested. */
const LIKELY_ALPHA = 0.0125;

export interface OpenQuestions {
  doubts: Doubt[];
  suspects: Set<Pair>;
  /** What the overall figures need, apart from the suspects. */
  round?: CallsToSettle;
  callsToSettle?: CallsToSettle;
}

/** All that keeps a comparison from saying that nothing else regressed. */
export function openQuestions(
  decisions: Decision[],
  channels: ChannelPairs[],
  movements: Movement[],
  margins: Margins,
): OpenQuestions {
  const whole = decisions[0] as Decision;
  const dead = deadChannels(whole.strata.map(({ pair }) => pair));
  const alive = whole.strata.filter(({ pair }) => !dead.some(({ channel }) => channel === pair.cell.channel));
  const doubts: Doubt[] = [...dead.map(({ of, detail }) => ({ of, detail })), ...undecidedDoubts(alive)];
  const rounds: (CallsToSettle | undefined)[] = [];

  const regressions = movements.filter(({ change }) => change === "regressed");
  const [{ difference }, overall] = [whole.rate, pooled(whole.strata)];
  if (regressions.length === 0 && alive.length > 0 && !(overall && isNoWorse(overall, margins.share))) {
    const detail = difference
      ? `A fall of more than ${Math.round(margins.share * 100)} points in the pass rate is not ruled out: ${pointsOf(difference)}.`
      : "No cell has a decided call on both sides.";
    doubts.push({ of: "too-few-calls", detail });
    rounds.push(overall && callsToSettleWhole(overall, margins.share));
  }

  const explained = new Set(regressions.flatMap(({ cells }) => cells.map(cellId)));
  const suspects = groupBy(
    decisions.filter(({ suspect, strata }) => suspect && !strata.some(({ pair }) => explained.has(cellId(pair.cell)))),
    ({ strata }) => strata[0]?.pair as Pair,
  );
  if (suspects.size > 0) {
    const cells = describeCells([...suspects.keys()].map(({ cell }) => cell));
    doubts.push({ of: "suspects", detail: `Much worse, with too few calls to tell that from chance: ${cells}.` });
  }

  for (const { change, excused } of channels) {
    if (excused) {
      const detail = `Times on ${change.channel} rose, but this machine was saturated, and the agent shares it. Run again when it is quiet, or with a lower --concurrency.`;
      doubts.push({ of: "busy-host", detail });
    }
    for (const measure of change.measures.filter(({ suspect }) => suspect)) {
      const calls = count(measure.candidate.calls, "call");
      const detail = `${MEASURE_NAMES[measure.measure]} on ${change.channel} may have risen, over ${calls}. The mean was ${measureInWords(measure)}.`;
      doubts.push({ of: "suspects", detail });
      rounds.push(callsToSettleMeasure(measure));
    }
  }

  const forCells = [...suspects.values()].map(([suspect]) =>
    callsToSettleCell(suspect, suspect.freshThreshold || LIKELY_ALPHA / suspects.size),
  );
  return {
    doubts,
    suspects: new Set(suspects.keys()),
    round: inAll(rounds, []),
    callsToSettle: inAll(rounds, forCells),
  };
}
