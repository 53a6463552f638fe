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

function ofTurns(calls: FinishedCall[], audible: boolean) {
  const turns = calls.flatMap(({ log, hearing }) => {
    const measures = measureTurns(log, hearing);
    // An answer that the rig did not wait for is not one that the agent failed to give.
    const isCutOff = (index: number) =>
      log.ending.reason === "interrupted" && measures[index]?.noReply === "call-ended";
    return hearing.turns.map((turn, index) => ({ ...turn, ...measures[index], cutOff: isCutOff(index) }));
  });
  const agent = turns.filter((turn) => turn.speaker === "agent");
  const caller = turns.filter((turn) => turn.speaker === "caller");
  const replies = agent.filter(({ cutInMs }) => cutInMs === undefined);
  const asked = caller.filter(({ expectsAnswer, kind, cutOff }) => expectsAnswer && kind !== "hello" && !cutOff);
  const silences = calls.flatMap(({ log }) => log.events).filter(({ type }) => type === "caller-silence");
  const facts = caller.flatMap((turn) => turn.facts ?? []);
  const sum = (key: "errors" | "words") => caller.reduce((total, turn) => total + (turn.wordErrors?.[key] ?? 0), 0);
  const values = (key: keyof (typeof agent)[number], among = agent) =>
    among.map((turn) => turn[key]).filter((value) => typeof value === "number");
  const replyMs = (withTool: boolean) =>
    values(
      "replyMs",
      replies.filter((turn) => turn.withTool === withTool),
    );
  return {
    greetingMs: spreadOf(values("greetingMs")),
    replyMs: spreadOf(replyMs(false)),
    toolReplyMs: spreadOf(replyMs(true)),
    unanswered: rateOf(asked.filter(({ noReply }) => noReply).length, asked.length),
    yieldMs: spreadOf(values("yieldMs")),
    cutIns: rateOf(values("cutInMs").length, caller.filter(canBeCutInto).length),
    deadAir: rateOf(values("deadAirMs").length, audible ? agent.filter(({ text }) => text).length : 0),
    deadAirMs: spreadOf(values("deadAirMs")),
    reprompted: rateOf(values("repromptMs").length, silences.length),
    repromptMs: spreadOf(values("repromptMs")),
    levelDb: spreadOf(values("levelDb"), 1),
    clippedShare: spreadOf(values("clippedShare"), 4),
    wordsPerMinute: spreadOf(values("wordsPerMinute")),
    wordErrors: rateOf(sum("errors"), sum("words")),
    factsRight: rateOf(facts.filter(({ right }) => right).length, facts.length),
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
