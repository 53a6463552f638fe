// Decides whether one candidate replaces the version that it changes.

import { ranItsCourse } from "../../compare/doubts.ts";
import { rateInWords } from "../../compare/wording.ts";
import { distinct, groupBy } from "../../model/collections.ts";
import type { Comparison } from "../../model/comparison.ts";
import type { Candidate, Failure, Stage } from "../../model/improvement.ts";
import { deriveSeed } from "../../model/random.ts";
import type { RunResult } from "../../model/run.ts";
import { count, shortList } from "../../model/wording.ts";
import { type Bench, describeHarm, harmsIn } from "./bench.ts";
import { blindnessOf } from "./failures.ts";
import { cellsIn, leastRepeats, repeatsToConfirm, risenIn } from "./sizes.ts";

export interface Ruling {
  reason: string;
  /** Present when it is kept. */
  survey?: RunResult;
}

/** The scenarios that the proposer was asked to mend, and those that guard what is critical. */
export function toRecheck({ workshop }: Bench, failures: Failure[], survey: RunResult): string[] {
  return withLiveChannels(distinct([...askedIn(failures), ...workshop.criticalScenarios()]), survey);
}

/**
 * Where the fault breaks off every call, its scenarios alone cannot tell the fault from an outage, and a comparison
 * takes their channel for dead. So each channel gets one scenario whose calls ran their course in `survey`.
 */
function withLiveChannels(scenarios: string[], survey: RunResult): string[] {
  const chosen = [...scenarios];
  for (const calls of groupBy(survey.calls, ({ key }) => key.channel).values()) {
    const whole = [...groupBy(calls, ({ key }) => key.scenario)].filter(([, own]) => own.every(ranItsCourse));
    if (whole[0] && !whole.some(([id]) => chosen.includes(id))) chosen.push(whole[0][0]);
  }
  return chosen;
}

const askedIn = (failures: Failure[]) =>
  distinct(failures.filter(({ cause }) => cause === "agent").map(({ scenario }) => scenario));

/**
 * The scenarios were chosen because they failed, and the candidate goes on because it looked better, so both figures
 * flatter it. Only the confirmation, in which both versions are called afresh, can show an improvement.
 * Each trial is added to `candidate` as it ends. `failures` are those of `before`, its parent's survey.
 */
export async function tryCandidate(
  bench: Bench,
  candidate: Candidate,
  before: RunResult,
  failures: Failure[],
): Promise<Ruling> {
  const { plan } = bench;
  const { round, parent } = candidate;
  const { repeat, seed, budget } = plan;
  // Meeting a disputed check is no gain.
  const known = failures
    .filter(({ cause }) => cause === "disputed")
    .map(({ scenario, requirement }) => ({ scenario, requirement: requirement ?? undefined }));
  const weigh = (stage: Stage, ...runs: [RunResult, RunResult]) => {
    const hypothesis = `Round ${round}, ${stage}. ${candidate.explanation}`.trim();
    const weighed = bench.weigh(stage, runs, { known, tries: budget.rounds, hypothesis });
    candidate.trials.push(weighed.trial);
    return { ...weighed, objection: objectionTo(weighed.comparison) };
  };

  const scenarios = toRecheck(bench, failures, before);
  let survey = await bench.call(round, { stage: "recheck", scenarios, repeat, seed });
  let latest = weigh("recheck", before, survey);
  if (latest.objection) return { reason: latest.objection };
  const risen = risenIn(latest.decisions, askedIn(failures));
  if (risen.length === 0) return { reason: `It did no better in ${shortList(askedIn(failures))}.` };
  const wanted = repeatsToConfirm(latest.decisions, risen, budget.rounds);

  if (scenarios.length < plan.cells.size) {
    survey = await bench.call(round, { stage: "survey", scenarios: [...plan.cells.keys()], repeat, seed });
    latest = weigh("survey", before, survey);
    if (latest.objection) return { reason: latest.objection };
  }

  const moved = withLiveChannels(distinct([...risen, ...suspectsIn(latest.comparison)]), before);
  const callsEach = 2 * cellsIn(plan, moved);
  const fewest = Math.ceil(leastRepeats(budget.rounds) / risen.length);
  bench.haltUnlessAffordable(callsEach * fewest, "The confirmation");
  const repeats = Math.min(wanted, Math.floor(bench.callsLeft / callsEach));
  const fresh = { stage: "confirmation", scenarios: moved, repeat: repeats, seed: deriveSeed(seed, round) } as const;
  const { comparison, objection } = weigh(fresh.stage, await bench.call(parent, fresh), await bench.call(round, fresh));
  if (objection) return { reason: objection };
  const rates = `In fresh calls to both versions, it passed ${rateInWords(comparison.passRate)}.`;
  const suspects = suspectsIn(comparison);
  if (suspects.length > 0) return { reason: `It looks much worse in ${shortList(suspects)}. ${rates}` };
  const gain = comparison.movements.find(({ change, of }) => change === "improved" && of === "outcome");
  if (!gain) {
    const thin = repeats < wanted ? ` The budget allowed ${count(repeats, "repeat")} of the ${wanted} wanted.` : "";
    return { reason: `Its gain could be chance. ${rates}${thin}` };
  }
  const costs = comparison.movements
    .filter(({ change }) => change === "regressed")
    .map(({ title, channels, detail }) => ` ${title} on ${shortList(channels)}. ${detail}`);
  // While another fault fails the same calls, the pass rate does not show the gain.
  const figures = comparison.passRate.change === "improved" ? rates : gain.detail;
  return { reason: `It improved, and no check got worse. ${figures}${costs.join("")}`, survey };
}

function objectionTo(comparison: Comparison): string | undefined {
  const [harm] = harmsIn(comparison);
  if (harm) return describeHarm(harm);
  const blindness = blindnessOf(comparison);
  return blindness && `It cannot be cleared. ${blindness}`;
}

function suspectsIn({ cells }: Comparison): string[] {
  return distinct(cells.filter(({ suspect }) => suspect).map(({ scenario }) => scenario));
}
