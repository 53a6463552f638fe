// The whole pack, with the holdout. It runs once, after the last proposal, so no choice is ever fitted to it.
import type { Analysis } from "../../compare/compare.ts";
import { endsWell, meets } from "../../compare/outcomes.ts";
import { addUp, shareOf } from "../../compare/statistics/rates.ts";
import { strataOf } from "../../compare/subjects.ts";
import { outOf } from "../../compare/wording.ts";
import { type Improvement, ORIGINAL } from "../../model/improvement.ts";
import { deriveSeed } from "../../model/random.ts";
import type { RunResult } from "../../model/run.ts";
import { callVerdict, gatingPart, verdictOfRun } from "../../model/run-verdict.ts";
import { type Bench, describeHarm, harmsIn } from "./bench.ts";
import { blindnessOf, setUpFaultIn, sortFailures } from "./failures.ts";
import { fullRepeat } from "./sizes.ts";

type Conclusion = Pick<Improvement, "verdict" | "reason">;
/** A requirement for which a candidate was kept, or null for seeing the call through. */
type Mended = string | null;

export async function finalCheck(
  bench: Bench,
  { chosen, candidates }: Improvement,
): Promise<Conclusion & Pick<Improvement, "full" | "stillFailing">> {
  const calls = { stage: "full", repeat: fullRepeat(bench.plan), seed: deriveSeed(bench.plan.seed, "full") } as const;
  const original = await bench.call(ORIGINAL, calls);
  const result = chosen === null ? original : await bench.call(chosen, calls);
  const hypothesis = `The changes that were kept, up to round ${chosen}, hold over the whole pack.`;
  const weighed = chosen === null ? undefined : bench.weigh("full", [original, result], { hypothesis });
  const verdicts = gatingPart(result).calls.map(callVerdict);
  const passed = verdicts.filter((verdict) => verdict === "passed").length;
  const mended = candidates
    .filter(({ outcome }) => outcome === "kept")
    .flatMap(({ trials }) => trials.at(-1)?.improved ?? [])
    // Only a change in outcomes has scenarios.
    .filter(({ scenarios }) => scenarios.length > 0)
    .flatMap(({ requirements }): Mended[] => (requirements.length > 0 ? requirements : [null]));
  return {
    ...(weighed ? ofChosen(result, weighed, mended) : ofOriginal(result)),
    full: { runId: result.run.id, passed, of: verdicts.length, trial: weighed?.trial ?? null },
    stillFailing: sortFailures(result, bench.workshop.disputes(result.run.pack)),
  };
}

function ofOriginal(result: RunResult): Conclusion {
  const [verdict, fault] = [verdictOfRun(result), setUpFaultIn(result)];
  if (verdict === "passed") return { verdict: "passing", reason: "The agent passes the full check as it is." };
  if (verdict === "failed" && !fault) return { verdict: "not-improved", reason: "No candidate was kept." };
  return { verdict: "undecided", reason: fault ?? "No call of the full check failed, but some reached no verdict." };
}

function ofChosen(result: RunResult, { comparison, decisions }: Analysis, mended: Mended[]): Conclusion {
  const isHeldOut = (id: string) => result.run.pack.scenarios.some((each) => each.id === id && each.holdout);
  const harms = harmsIn(comparison);
  const inOpen = harms.find(({ scenarios }) => scenarios.length === 0 || !scenarios.every(isHeldOut));
  if (inOpen) return { verdict: "regressed", reason: `The full check speaks against it. ${describeHarm(inOpen)}` };
  const fitted = "The change fits only the scenarios that the proposer saw.";
  if (harms[0]) return { verdict: "overfitted", reason: `${fitted} ${describeHarm(harms[0])}` };
  const blindness = blindnessOf(comparison);
  if (blindness) return { verdict: "undecided", reason: `The full check cannot clear the change. ${blindness}` };

  const heldOut = decisions[0]?.strata.map(({ pair }) => pair).filter(({ scenario }) => scenario.holdout) ?? [];
  for (const id of mended) {
    // Only where the original failed it could the change have helped.
    const owed = strataOf(heldOut, id ? meets(id) : endsWell).filter(({ before }) => before.count < before.of);
    const [before, after] = [addUp(owed.map((each) => each.before)), addUp(owed.map((each) => each.after))];
    if (shareOf(after) <= shareOf(before)) {
      const figures = `it held in ${outOf(before)} calls before, and ${outOf(after)} now`;
      const what = id ?? "to see the call through";
      return { verdict: "overfitted", reason: `${fitted} Where the holdout fails ${what}, ${figures}.` };
    }
  }

  const verdict = verdictOfRun(result);
  if (verdict === "passed") return { verdict: "fixed", reason: "With the change, the agent passes the full check." };
  if (verdict === "failed") return { verdict: "improved", reason: "The change helps, and some calls still fail." };
  return {
    verdict: "undecided",
    reason: "With the change no call of the full check failed, but some reached no verdict.",
  };
}
