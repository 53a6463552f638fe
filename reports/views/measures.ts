import { canBeCutInto } from "../../rig/measure/cut-ins.ts";
import { landingsOf } from "../../rig/measure/injections.ts";
import { type Reactions, reactionsIn } from "../../rig/measure/reactions.ts";
import { measureTurns } from "../../rig/measure/turns.ts";
import type { RunFacts } from "../../rig/model/assessment.ts";
import { distinct } from "../../rig/model/collections.ts";
import type { Run } from "../../rig/model/run.ts";
import { wholeTurnsIn } from "../../rig/runs/assess-call.ts";
import type { FinishedCall } from "./call-facts.ts";
import { type Rate, rateOf, type Spread, spreadOf } from "./figures.ts";
import { channelsByRung } from "./ladder.ts";
import { type NetworkMeasures, networkMeasuresOf } from "./network-measures.ts";
import { type RouteMeasures, routeMeasuresOf } from "./route-measures.ts";

/** Over the last attempt of each call on one channel. */
export interface ChannelMeasures extends NetworkMeasures, RouteMeasures {
  channel: string;
  greetingMs: Spread;
  /** Replies with no tool request. A turn that cut in is no reply. */
  replyMs: Spread;
  toolReplyMs: Spread;
  /** Of the caller's turns that called for an answer. */
  unanswered: Rate;
  yieldMs: Spread;
  yielded: Rate;
  selectivity: Rate;
  /** Of the caller's turns that were long enough to cut into. */
  cutIns: Rate;
  /** Of the agent's turns. */
  deadAir: Rate;
  deadAirMs: Spread;
  /** Of the caller's chosen silences. */
  reprompted: Rate;
  repromptMs: Spread;
  closedAudibly: Rate;
  levelDb: Spread;
  clippedShare: Spread;
  wordsPerMinute: Spread;
  /** Of the words in the caller's turns that the agent gave a transcript of. */
  wordErrors: Rate;
  factsRight: Rate;
  injectionsLanded: Rate;
  /** One value for each call. */
  rigLateMs: Spread;
  hostBusyShare: Spread;
}

export function measuresOf(run: Run, calls: FinishedCall[]): ChannelMeasures[] {
  const facts = { worldReached: true, wholeTurns: distinct(calls.flatMap(({ hearing }) => wholeTurnsIn(hearing))) };
  return channelsByRung(run).map(({ name, rung }) => {
    const own = calls.filter(({ key, log }) => key.channel === name && log.ending.by !== undefined);
    const voiced = rung === "text" ? [] : own;
    return {
      channel: name,
      ...ofTurns(
        own.filter(({ hearing }) => !hearing.route),
        rung !== "text",
      ),
      ...ofCalls(voiced, facts),
      ...networkMeasuresOf(voiced),
      ...routeMeasuresOf(voiced),
    };
  });
}

const FIGURES = [
  "greetingMs",
  "yieldMs",
  "cutInMs",
  "deadAirMs",
  "repromptMs",
  "levelDb",
  "clippedShare",
  "wordsPerMinute",
] as const;

/** Only figures are kept from one call to the next, since a run can have a great many turns. */
function ofTurns(calls: FinishedCall[], audible: boolean) {
  const values = Object.fromEntries(
    [...FIGURES, "replyMs", "toolReplyMs"].map((key) => [key, [] as number[]]),
  ) as Record<(typeof FIGURES)[number] | "replyMs" | "toolReplyMs", number[]>;
  const tally = {
    asked: 0,
    unanswered: 0,
    longEnough: 0,
    spoken: 0,
    silences: 0,
    errors: 0,
    words: 0,
    facts: 0,
    right: 0,
  };
  for (const { log, hearing } of calls) {
    const measures = measureTurns(log, hearing);
    tally.silences += log.events.filter(({ type }) => type === "caller-silence").length;
    for (const [index, turn] of hearing.turns.entries()) {
      const own = measures[index] ?? {};
      if (turn.speaker === "agent") {
        for (const key of FIGURES) {
          const value = key === "yieldMs" ? turn[key] : own[key];
          if (typeof value === "number") values[key].push(value);
        }
        const isReply = own.cutInMs === undefined && own.withTool !== undefined;
        if (isReply && turn.replyMs !== undefined) values[own.withTool ? "toolReplyMs" : "replyMs"].push(turn.replyMs);
        if (audible && turn.text) tally.spoken++;
        continue;
      }
      // An answer that the rig did not wait for is not one that the agent failed to give.
      const isCutOff = log.ending.reason === "interrupted" && own.noReply === "call-ended";
      if (turn.expectsAnswer && turn.kind !== "hello" && !isCutOff) {
        tally.asked++;
        if (own.noReply) tally.unanswered++;
      }
      if (canBeCutInto(turn)) tally.longEnough++;
      tally.errors += own.wordErrors?.errors ?? 0;
      tally.words += own.wordErrors?.words ?? 0;
      tally.facts += own.facts?.length ?? 0;
      tally.right += own.facts?.filter(({ right }) => right).length ?? 0;
    }
  }
  return {
    greetingMs: spreadOf(values.greetingMs),
    replyMs: spreadOf(values.replyMs),
    toolReplyMs: spreadOf(values.toolReplyMs),
    unanswered: rateOf(tally.unanswered, tally.asked),
    yieldMs: spreadOf(values.yieldMs),
    cutIns: rateOf(values.cutInMs.length, tally.longEnough),
    deadAir: rateOf(values.deadAirMs.length, tally.spoken),
    deadAirMs: spreadOf(values.deadAirMs),
    reprompted: rateOf(values.repromptMs.length, tally.silences),
    repromptMs: spreadOf(values.repromptMs),
    levelDb: spreadOf(values.levelDb, 1),
    clippedShare: spreadOf(values.clippedShare, 4),
    wordsPerMinute: spreadOf(values.wordsPerMinute),
    wordErrors: rateOf(tally.errors, tally.words),
    factsRight: rateOf(tally.right, tally.facts),
  };
}

function ofCalls(calls: FinishedCall[], run: RunFacts) {
  const reactions = calls.map(({ log, hearing }) => reactionsIn({ record: log, hearing, run }));
  const rate = (kind: keyof Reactions) => {
    const outcomes = reactions.flatMap((each) => each[kind]);
    const having = (wanted: string) => outcomes.filter((outcome) => outcome === wanted).length;
    return rateOf(having("passed"), having("passed") + having("failed"), having("inconclusive"));
  };
  const landings = calls.flatMap(({ hearing }) => landingsOf(hearing));
  const health = calls.map(({ log }) => log.health);
  return {
    yielded: rate("yields"),
    selectivity: rate("ignores"),
    closedAudibly: rate("closure"),
    injectionsLanded: rateOf(landings.filter(({ landed }) => landed).length, landings.length),
    rigLateMs: spreadOf(health.map(({ maxLateMs }) => maxLateMs)),
    hostBusyShare: spreadOf(
      health.flatMap(({ host }) => host?.busyShare ?? []),
      2,
    ),
  };
}
