import type { ChannelSummary } from "../../rig/model/agent.ts";
import type { CallVerdict } from "../../rig/model/assessment.ts";
import { groupBy, sum } from "../../rig/model/collections.ts";
import {
  type Deed,
  type Earlier,
  MIN_REPLAYED_TURNS,
  type ReplaySource,
  SKIPS,
  type Skip,
  type TurnComparison,
  type TurnOutcome,
  type Unplayed,
} from "../../rig/model/replay.ts";
import type { CallResult, Run, RunResult } from "../../rig/model/run.ts";
import { callVerdict, lastAttempt, verdictOfRun } from "../../rig/model/run-verdict.ts";
import { count, percent } from "../../rig/model/wording.ts";
import { callLabel } from "./call-facts.ts";
import type { Mark } from "./phrases.ts";
import { blindSpotsOf } from "./replay-limits.ts";
import { markOfTurn } from "./replay-words.ts";

const MAX_REASONS = 5;

/** The earlier turn beside today's. */
export interface ReplayedTurn extends Omit<TurnComparison, "today"> {
  callId: string;
  earlierCallId: string;
  label: string;
  /** The greeting is 0, and the answer to the caller's first step is 1. */
  step: number;
  caller?: string;
  earlier: Side;
  today?: Side;
}

export interface Side {
  text: string;
  deeds: Deed[];
  turn?: number;
}

/** Turns that went the same way in several calls. */
export interface TurnGroup {
  example: ReplayedTurn;
  turns: number;
}

export interface ReplayCounts {
  /** `same`, `wordsDiffer` and `toolsDiffer` add up to it. */
  replayed: number;
  same: number;
  wordsDiffer: number;
  toolsDiffer: number;
  /** Those of `same` in which only the words could be compared. */
  toolsNotObservable: number;
  skipped: number;
}

export interface SkipCount {
  skip: Skip;
  reason: string;
  turns: number;
  /** Calls that had no other turn, and so were not made. */
  undialledCalls: number;
}

export interface ReplayView extends Pick<Run, "id" | "startedAt" | "status"> {
  verdict: CallVerdict;
  headline: string;
  /** Why there is no tick, where no difference is the reason. */
  withheld: string[];
  agent: { name: string; version: string; channels: ChannelSummary[] };
  sources: ReplaySource[];
  counts: ReplayCounts;
  skips: SkipCount[];
  cannotSee: string[];
  /** The commonest first. */
  differences: TurnGroup[];
  doubts: TurnGroup[];
}

export function replayedTurnsOf(call: CallResult): ReplayedTurn[] {
  const attempt = lastAttempt(call);
  const earlier = attempt?.log.job.replay;
  return (earlier?.turns ?? []).map(({ caller, text, deeds, turn, skip = "unreached" }, step) => ({
    ...(attempt?.assessment.replay?.[step] ?? { outcome: "skipped", skip }),
    ...{ callId: call.id, earlierCallId: earlier?.callId ?? "", label: callLabel(call.key), step, caller },
    earlier: { text, deeds, turn },
  }));
}

export function replayView(result: RunResult): ReplayView {
  const { id, startedAt, status, agent, replay: { sources = [], unplayed = [] } = {} } = result.run;
  const turns = result.calls.flatMap(replayedTurnsOf);
  const having = (outcome: TurnOutcome) => turns.filter((turn) => turn.outcome === outcome);
  const skips = skipCounts(turns, unplayed);
  const counts = {
    replayed: turns.length - having("skipped").length,
    same: having("same").length,
    wordsDiffer: having("words-differ").length,
    toolsDiffer: having("tools-differ").length,
    toolsNotObservable: having("same").filter(({ tools }) => tools !== "same").length,
    skipped: sum(skips, (each) => each.turns),
  };
  const calls = result.calls.flatMap((call) => lastAttempt(call)?.log.job ?? []);
  return {
    ...{ id, startedAt, status, sources, counts, skips, verdict: verdictOfRun(result), headline: headlineOf(counts) },
    agent: { name: agent.name, version: agent.version, channels: agent.channels },
    withheld: withheldOf(result, counts),
    cannotSee: blindSpotsOf(calls, turns, skips),
    differences: grouped(turns.filter((turn) => markOfTurn(turn) === "failed")),
    doubts: grouped(turns.filter((turn) => markOfTurn(turn) === "inconclusive" && turn.skip !== "unreached")),
  };
}

export function skipCounts(turns: Pick<Earlier["turns"][number], "skip">[], unplayed: Unplayed[]): SkipCount[] {
  return (Object.keys(SKIPS) as Skip[])
    .map((skip) => {
      const calls = unplayed.filter((call) => call.skip === skip);
      const own = turns.filter((turn) => turn.skip === skip).length + sum(calls, (call) => call.turns);
      return { skip, reason: SKIPS[skip], turns: own, undialledCalls: calls.length };
    })
    .filter((each) => each.turns + each.undialledCalls > 0)
    .sort((a, b) => b.turns - a.turns);
}

function headlineOf({ replayed, same, wordsDiffer, toolsDiffer, toolsNotObservable, skipped }: ReplayCounts): string {
  const alike = same > 0 && toolsNotObservable === same ? "have the same words" : "are the same";
  return [
    replayed === 0
      ? "No turn was replayed"
      : `${same} of ${count(replayed, "replayed turn")} ${alike} (${percent(Math.floor((1000 * same) / replayed) / 1000)})`,
    wordsDiffer > 0 && `the words differ in ${wordsDiffer}`,
    toolsDiffer > 0 && `only the tools differ in ${toolsDiffer}`,
    toolsNotObservable > 0 && `tools not observable in ${toolsNotObservable}`,
    skipped > 0 && `${skipped} more skipped`,
  ]
    .filter(Boolean)
    .join("; ");
}

function withheldOf({ run, calls }: RunResult, { replayed }: ReplayCounts): string[] {
  const isExplained = (call: CallResult) => {
    const { verdict, ending } = lastAttempt(call)?.assessment ?? {};
    return verdict === "passed" || (verdict === "failed" && ending?.outcome !== "failed");
  };
  const reasonOf = (call: CallResult) => {
    const doubt = replayedTurnsOf(call).find((turn) => markOfTurn(turn) === "inconclusive");
    if (doubt && doubt.skip !== "unreached" && callVerdict(call) !== "error") return "a turn was not decided.";
    return lastAttempt(call)?.assessment.reason ?? "it was never made.";
  };
  const open = [
    ...groupBy(
      calls.filter((call) => !isExplained(call)),
      reasonOf,
    ),
  ];
  const isFailed = calls.some((call) => callVerdict(call) === "failed");
  return [
    run.status !== "finished" && "The replay has not finished. The calls that have ended are counted.",
    replayed < MIN_REPLAYED_TURNS &&
      !isFailed &&
      `No tick: it takes ${MIN_REPLAYED_TURNS} replayed turns, since fewer can miss a change by chance, and there were ${replayed}. Give it more calls.`,
    ...open
      .sort(([, a], [, b]) => b.length - a.length)
      .slice(0, MAX_REASONS)
      .map(([reason, { length }]) => `In ${count(length, "call")}: ${reason}`),
  ].filter((note) => typeof note === "string");
}

const likenessKey = ({ outcome, skip, change, earlier, today }: ReplayedTurn) =>
  JSON.stringify([outcome, skip, outcome === "tools-differ" ? change : [earlier.text, today?.text]]);

function grouped(turns: ReplayedTurn[]): TurnGroup[] {
  return [...groupBy(turns, likenessKey).values()]
    .map((own) => ({ example: own[0], turns: own.length }))
    .sort((a, b) => b.turns - a.turns);
}

const WORST_FIRST: Mark[] = ["failed", "inconclusive", "not-applicable", "passed"];

/** `like` is a call's id and a step, with a dot between. */
export function findTurns(
  turns: ReplayedTurn[],
  { outcome, call, like }: { outcome?: TurnOutcome; call?: string; like?: string },
): TurnGroup[] {
  const model = turns.find(({ callId, step }) => `${callId}.${step}` === like);
  const found = turns
    .filter((turn) => turn.outcome === (outcome ?? turn.outcome) && turn.callId === (call ?? turn.callId))
    .filter((turn) => !like || (model && likenessKey(turn) === likenessKey(model)));
  if (call || like) return found.map((example) => ({ example, turns: 1 }));
  const place = ({ example }: TurnGroup) => WORST_FIRST.indexOf(markOfTurn(example));
  return grouped(found).sort((a, b) => place(a) - place(b));
}
