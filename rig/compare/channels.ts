import { groupBy } from "../model/collections.ts";
import type { ChannelChange, Margins, RateChange } from "../model/comparison.ts";
import { type Decision, rateOf } from "./decide.ts";
import { wasSlowedByHost } from "./doubts.ts";
import { measureChanges, mediaChange } from "./measures.ts";
import { isAnswered } from "./outcomes.ts";
import type { Pair } from "./pairs.ts";
import { evidenceOfFall, reversed } from "./statistics/exact-test.ts";
import type { Table } from "./statistics/rates.ts";
import { strataOf } from "./subjects.ts";

const ALPHA = 0.005;

/** A rate that is tested by itself, as one of `among` like it. */
export function loneRate(tables: Table[], margin: number, among = 1): RateChange {
  const isSure = (facing: Table[]) => evidenceOfFall(facing).p <= ALPHA / among;
  return rateOf(tables, margin, isSure(tables), isSure(tables.map(reversed)));
}

export interface ChannelPairs {
  change: ChannelChange;
  pairs: Pair[];
  /** Its times rose on a saturated machine. */
  excused: boolean;
}

export function channelChanges(all: Pair[], decisions: Decision[], margins: Margins): ChannelPairs[] {
  const channels = [...groupBy(all, ({ cell }) => cell.channel)];
  return channels.map(([channel, pairs]) => {
    const own = decisions.find(
      ({ subject }) => subject.tier === "group" && !subject.requirement && subject.where.channel === channel,
    );
    const measured = measureChanges(pairs, margins);
    const excused = measured.some(({ change }) => change === "regressed") && wasSlowedByHost(pairs, "candidate");
    const flattered = measured.some(({ change }) => change === "improved") && wasSlowedByHost(pairs, "baseline");
    const change: ChannelChange = {
      channel,
      baselineChannel: pairs[0].baselineChannel,
      rung: pairs[0].rung,
      passRate: (own as Decision).rate,
      answerRate: loneRate(strataOf(pairs, isAnswered), margins.share, channels.length),
      measures: measured.map((each) =>
        (excused && each.change === "regressed") || (flattered && each.change === "improved")
          ? { ...each, change: "uncertain" }
          : each,
      ),
      media: mediaChange(pairs),
    };
    return { change, pairs, excused };
  });
}
