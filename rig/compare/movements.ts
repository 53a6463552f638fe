import { distinct, groupBy, sum } from "../model/collections.ts";
import type { ChannelChange, Movement, RateChange } from "../model/comparison.ts";
import type { RunResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { list } from "../model/wording.ts";
import { AXES, lowestOf } from "./cells.ts";
import { cluesTo } from "./clues.ts";
import { problemOf } from "./critical.ts";
import type { Decision } from "./decide.ts";
import { endsWell, isAnswered, meets } from "./outcomes.ts";
import type { Pair } from "./pairs.ts";
import { shareOf } from "./statistics/rates.ts";
import { allAfter, type Stratum, type Subject, strataOf } from "./subjects.ts";
import { MEASURE_NAMES, measureInWords, rateInWords } from "./wording.ts";

/** Stands among the requirements for the way that a call ends. */
const ENDING = "";
/** A requirement that moved less than this share of the most moved is not named as a cause. */
const LEAST_SHARE = 0.25;
/** Nor is such a channel. */
const LEAST_CHANNEL_SHARE = 0.4;

interface Proof {
  subject: Subject;
  rate: RateChange;
  p: number;
  strata: Stratum[];
}

/** Many overlapping tests show one change. Each problem is told once, by the strongest test that shows it. */
export function outcomeMovements(decisions: Decision[], pairs: Pair[], candidate: RunResult): Movement[] {
  const proofs = decisions
    .flatMap(({ confirmed, ...own }): Proof[] => (confirmed ? [own, { ...own, ...confirmed }] : [own]))
    .filter(({ rate }) => rate.change === "regressed" || rate.change === "improved")
    .sort((a, b) => a.p - b.p || a.strata.length - b.strata.length);
  if (proofs.length === 0) return [];
  const ids = distinct(pairs.flatMap(({ requirements }) => requirements.map(({ id }) => id)));
  const outcomeOf = (id: string) => (id === ENDING ? endsWell : meets(id));
  const strata = new Map([ENDING, ...ids].map((id) => [id, strataOf(pairs, outcomeOf(id))]));
  const isCritical = (id: string) => candidate.run.pack.requirements.some((each) => each.id === id && each.critical);
  const told = new Set<string>();
  return proofs.flatMap((proof) => {
    const change = proof.rate.change as Movement["change"];
    const mark = (id: string, { index }: Stratum) => `${change} ${index} ${id}`;
    const causes = causesOf(proof, strata).filter(({ id, moved }) => !moved.some((each) => told.has(mark(id, each))));
    for (const { id, moved } of causes) for (const each of moved) told.add(mark(id, each));
    return [...groupBy(causes, ({ moved }) => moved.map(({ index }) => index).join()).values()].map(
      (same): Movement => {
        const { id, moved } = same.find((cause) => isCritical(cause.id)) ?? same[0];
        const rungs = lowestOf(moved.map(({ pair }) => pair.rung));
        const call = moved
          .filter(({ pair }) => rungs.includes(pair.rung))
          .flatMap(({ pair }) =>
            (change === "regressed" ? pair.candidate : pair.baseline).filter(
              (each) => outcomeOf(id)(each, pair) === false,
            ),
          )[0];
        const ending = id === ENDING && call ? ` ${lastAttempt(call)?.assessment.ending?.reason}` : "";
        return {
          change,
          of: "outcome",
          title: titleOf(id, change, candidate),
          detail: `${nameOf(proof)} in ${rateInWords(proof.rate)}.${ending}`,
          requirements: same.map((cause) => cause.id).filter((each) => each !== ENDING),
          cells: moved.map(({ pair }) => pair.cell),
          channels: distinct(moved.map(({ pair }) => pair.cell.channel)),
          rungs,
          clues: change === "regressed" ? cluesTo(moved, strata.get(id) ?? [], rungs) : [],
          callId: call?.id,
        };
      },
    );
  });
}

function titleOf(id: string, change: Movement["change"], candidate: RunResult): string {
  if (change === "regressed")
    return id === ENDING ? "The agent did not see the call through" : problemOf(candidate, id);
  return candidate.run.pack.requirements.find((each) => each.id === id)?.expect ?? "The agent sees the call through";
}

/** The requirements that moved most in a proof's cells, with the cells in which each did. */
function causesOf({ subject, rate, strata: within }: Proof, strata: Map<string, Stratum[]>) {
  const sign = rate.change === "regressed" ? -1 : 1;
  const stepOf = (each: Stratum) => sign * (shareOf(allAfter(each)) - shareOf(each.allBefore)) || 0;
  const causes = [...strata]
    .filter(([id]) => id === (subject.requirement ?? id))
    .map(([id, all]) => {
      const own = within.map(({ index }) => all[index] as Stratum);
      const moved = onChannelsThatMoved(own, stepOf).filter((each) => stepOf(each) > 0);
      return { id, amount: sum(own, stepOf), moved };
    })
    .sort((a, b) => b.amount - a.amount);
  const most = causes[0]?.amount ?? 0;
  return causes.filter(({ amount, moved }) => moved.length > 0 && amount >= Math.min(most, most * LEAST_SHARE));
}

/** With a flaky agent some cell dips on every channel, and would point at too low a rung. */
function onChannelsThatMoved(strata: Stratum[], stepOf: (stratum: Stratum) => number): Stratum[] {
  const channels = [...groupBy(strata, ({ pair }) => pair.cell.channel).values()];
  const most = Math.max(...channels.map((cells) => sum(cells, stepOf)));
  const named = new Set(
    channels.filter((cells) => sum(cells, stepOf) >= Math.min(most, most * LEAST_CHANNEL_SHARE)).flat(),
  );
  return strata.filter((each) => named.has(each));
}

/** "On sip, calls passed". */
function nameOf({ subject: { requirement, concern, where, holdout, tier }, rate }: Proof): string {
  const what = requirement ? `${requirement} held` : concern ? `the ${concern} requirements held` : "the agent passed";
  const places = tier === "cell" || rate.fresh ? [] : AXES.flatMap((axis) => where[axis] ?? []);
  const place = holdout && !rate.fresh ? "the holdout" : places.join(", ");
  return `${place ? `Over ${place}` : tier === "cell" || rate.fresh ? "There" : "Over all cells"}, ${what}`;
}

export function channelMovements(change: ChannelChange, pairs: Pair[]): Movement[] {
  const { channel, rung, answerRate, measures, media } = change;
  const where = { requirements: [], cells: [], channels: [channel], rungs: [rung], clues: [] };
  const moved = (each: { change: string }) =>
    each.change === "regressed" || each.change === "improved" ? each.change : undefined;
  const movements: Movement[] = [];
  const answers = moved(answerRate);
  if (answers) {
    const missed = pairs.flatMap((pair) =>
      (answers === "regressed" ? pair.candidate : pair.baseline).filter((call) => isAnswered(call, pair) === false),
    );
    const detail = `It answered ${rateInWords(answerRate)}.`;
    movements.push({
      ...where,
      change: answers,
      of: "answer-rate",
      title: answers === "regressed" ? "Calls go unanswered" : "More calls are answered",
      detail,
      callId: missed[0]?.id,
    });
  }
  for (const measure of measures) {
    const way = moved(measure);
    // The slowest reply moves with all the others.
    const isEcho =
      measure.measure === "slowestReplyMs" &&
      measures.some((each) => each.measure === "replyMs" && each.change === way);
    if (!way || isEcho) continue;
    const title = `${MEASURE_NAMES[measure.measure]} ${way === "regressed" ? "rose" : "fell"}`;
    const callId = way === "regressed" ? measure.callId : undefined;
    movements.push({
      ...where,
      change: way,
      of: "measure",
      title,
      detail: `The mean was ${measureInWords(measure)}.`,
      callId,
    });
  }
  const agreed = media && moved(media);
  if (agreed) {
    const title =
      agreed === "regressed" ? "Calls lost wideband audio or encryption" : "Calls gained wideband audio or encryption";
    const detail = `They agreed on ${list(media.baseline, "or")} before, and on ${list(media.candidate, "or")} now.`;
    movements.push({ ...where, change: agreed, of: "media", title, detail });
  }
  return movements;
}
