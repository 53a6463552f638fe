import { sum } from "../model/collections.ts";
import {
  type Change,
  type Comparison,
  type ComparisonVerdict,
  DEFAULT_MARGINS,
  type Margins,
  type Movement,
  type RateChange,
  type Side,
} from "../model/comparison.ts";
import type { CallResult, RunResult } from "../model/run.ts";
import { callVerdict } from "../model/run-verdict.ts";
import { acrossChannels } from "./across-channels.ts";
import { isPlanned } from "./cells.ts";
import { channelChanges, loneRate } from "./channels.ts";
import { newCriticalFailures } from "./critical.ts";
import { type Decision, decide } from "./decide.ts";
import { deadChannels } from "./doubts.ts";
import { lostRequirements, lostScenarios } from "./lost.ts";
import { channelMovements, outcomeMovements } from "./movements.ts";
import { type OpenQuestions, openQuestions } from "./open-questions.ts";
import { type Pair, pairUp } from "./pairs.ts";
import { editsOf } from "./scope.ts";
import { strataOf, subjectsOf } from "./subjects.ts";

export type CompareOptions = Partial<Pick<Comparison, "margins" | "known" | "tries">>;

/** A comparison, with the working that decides which calls to make next. */
export interface Analysis {
  comparison: Comparison;
  decisions: Decision[];
  open: OpenQuestions;
}

/** A pure function of the stored calls, so that it gives the same answer whenever it is asked. */
export function compare(baseline: RunResult, candidate: RunResult, options: CompareOptions = {}): Analysis {
  const { margins = DEFAULT_MARGINS, known = [], tries } = options;
  const { pairs, channels: names, ...pairing } = pairUp(baseline, candidate, known);
  const decisions = decide(subjectsOf(pairs, margins.share), margins.share, candidate.run.screens ?? false, tries);
  const whole = decisions[0] as Decision;
  const channels = channelChanges(pairs, decisions, margins);
  const dead = new Set(deadChannels(pairs).map(({ channel }) => channel));
  const movements = inOrder(newCriticalFailures(baseline, candidate, names, known), [
    ...outcomeMovements(decisions, pairs, candidate),
    // An address where nothing listens is a fault of the set-up, which the doubts report.
    ...channels.flatMap(({ change, pairs }) => (dead.has(change.channel) ? [] : channelMovements(change, pairs))),
  ]);
  const open = openQuestions(decisions, channels, movements, margins);
  const [before, after] = [baseline.run.agent.fingerprint, candidate.run.agent.fingerprint];
  const facts = {
    baseline: sideOf(
      baseline,
      pairs.flatMap((pair) => pair.baseline),
    ),
    candidate: sideOf(
      candidate,
      pairs.flatMap((pair) => pair.candidate),
    ),
    margins,
    ...(known.length > 0 && { known }),
    ...(tries !== undefined && { tries }),
    files: before && after && editsOf(before, after),
    ...pairing,
    movements,
    doubts: [...lostScenarios(baseline, candidate, names, pairing.scope), ...lostRequirements(pairs), ...open.doubts],
    callsToSettle: open.callsToSettle,
    passRate: whole.rate,
    holdout: decisions.find(({ subject }) => subject.holdout)?.rate,
    concerns: Object.fromEntries(
      decisions.flatMap(({ subject, rate }) => (subject.concern && rate.difference ? [[subject.concern, rate]] : [])),
    ),
    rig: rigRates(pairs, margins),
    requirements: decisions.flatMap(({ subject, rate }) => {
      const own =
        !subject.where.channel && candidate.run.pack.requirements.find(({ id }) => id === subject.requirement);
      if (!own) return [];
      const gates = movements.some(({ of, requirements }) => of === "critical" && requirements.includes(own.id));
      return [
        {
          requirement: own.id,
          expect: own.expect,
          critical: own.critical,
          ...rate,
          change: gates ? "regressed" : rate.change,
        },
      ];
    }),
    channels: channels.map(({ change }) => change),
    cells: decisions.flatMap(({ subject, strata: [only], rate }) =>
      subject.tier === "cell" && !subject.requirement && only
        ? [{ ...only.pair.cell, ...rate, suspect: open.suspects.has(only.pair) }]
        : [],
    ),
  };
  return { comparison: { verdict: verdictOf(facts), ...facts }, decisions, open };
}

function verdictOf({ movements, boundaries, cells, doubts, passRate }: Omit<Comparison, "verdict">): ComparisonVerdict {
  if (movements.some(({ change }) => change === "regressed")) return "regressed";
  if (boundaries.length > 0 || cells.length === 0) return "not-comparable";
  if (doubts.length > 0) return "uncertain";
  if (movements.length > 0) return "improved";
  return passRate.change === "unchanged" ? "unchanged" : "no-worse";
}

/** What a critical failure already tells is not told again. */
function inOrder(critical: Movement[], others: Movement[]): Movement[] {
  const told = new Set(critical.flatMap(({ requirements }) => requirements));
  const isNews = ({ requirements }: Movement) => !told.has(requirements[0] ?? "");
  return [
    ...critical,
    ...acrossChannels(others.filter((each) => each.change === "regressed" && isNews(each))),
    ...acrossChannels(others.filter(({ change }) => change === "improved")),
  ];
}

function sideOf({ run }: RunResult, calls: CallResult[]): Side {
  const { name, version, channels } = run.agent;
  return {
    runId: run.id,
    ...(run.kind === "quick" && { quick: true }),
    startedAt: run.startedAt,
    pack: run.pack.name,
    agent: { name, version, channels },
    calls: calls.length,
    attempts: sum(calls, ({ attempts }) => attempts.length),
    freshCalls: calls.filter((call) => !isPlanned(call)).length,
  };
}

const OPPOSITES: Partial<Record<Change, Change>> = { improved: "regressed", regressed: "improved" };

function rigRates(pairs: Pair[], { share }: Margins): Comparison["rig"] {
  const rate = (is: (call: CallResult) => boolean) => loneRate(strataOf(pairs, is), share);
  const lessIsBetter = (each: RateChange) => ({ ...each, change: OPPOSITES[each.change] ?? each.change });
  const passed = (call: CallResult) => callVerdict(call) === "passed";
  return {
    errors: lessIsBetter(rate((call) => callVerdict(call) === "error")),
    inconclusive: lessIsBetter(rate((call) => callVerdict(call) === "inconclusive")),
    passedAtFirst: rate((call) => passed(call) && call.attempts.length === 1),
    recovered: lessIsBetter(rate((call) => passed(call) && call.attempts.length > 1)),
  };
}

/** A finding stands only if the same test, of the baseline against itself, does not make it too. */
export function withControl(comparison: Comparison, control: Comparison): Comparison {
  const { verdict, candidate, passRate, channels, movements } = control;
  const result = { ...comparison, control: { verdict, candidate, passRate, channels, movements } };
  const isEchoed = ({ of, title }: Movement) => of !== "critical" && movements.some((each) => each.title === title);
  const echoed = comparison.movements.filter(isEchoed);
  if (echoed.length === 0) return result;
  const detail = `The unchanged control moved too, so this may not be the change's doing: ${echoed.map(({ title }) => title).join("; ")}.`;
  const facts = {
    ...result,
    movements: comparison.movements.filter((each) => !isEchoed(each)),
    doubts: [...comparison.doubts, { of: "control" as const, detail }],
  };
  return { ...facts, verdict: verdictOf(facts) };
}
