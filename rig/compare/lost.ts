// What the baseline tested and the candidate no longer can, though the pack still asks for it.
import { distinct, groupBy } from "../model/collections.ts";
import type { Comparison, Doubt } from "../model/comparison.ts";
import type { CallResult, RunResult } from "../model/run.ts";
import { count, list } from "../model/wording.ts";
import { isPlanned } from "./cells.ts";
import { ranItsCourse } from "./doubts.ts";
import { meets } from "./outcomes.ts";
import type { Pair } from "./pairs.ts";
import { evidenceOfFall } from "./statistics/exact-test.ts";

const ALPHA = 0.01;
/** With fewer, a requirement that applies only now and then would look lost by chance. */
const LEAST_DECIDED = 5;

/** A route that cannot carry a scenario has not passed it. `channels` gives the baseline's name for each. */
export function lostScenarios(
  baseline: RunResult,
  { run }: RunResult,
  channels: Map<string, string>,
  scope: Comparison["scope"],
): Doubt[] {
  const lost = run.leftOut.filter(
    ({ scenario, channel, line }) =>
      line === undefined &&
      !scope.scenarios.edited.includes(scenario) &&
      !run.pack.scenarios.some(({ id, exploratory }) => id === scenario && exploratory) &&
      baseline.calls.some(({ key }) => key.scenario === scenario && key.channel === channels.get(channel)),
  );
  return [...groupBy(lost, ({ channel }) => channel)].map(([channel, own]) => ({
    of: "lost",
    detail: `The baseline ran ${list(distinct(own.map(({ scenario }) => scenario)))} on ${channel}, and the candidate cannot: ${own[0].reason}.`,
  }));
}

/** A critical requirement that never applies can never fail. */
export function lostRequirements(pairs: Pair[]): Doubt[] {
  const critical = pairs.flatMap((pair) =>
    pair.requirements.filter(({ critical }) => critical).map(({ id }) => ({ id, pair })),
  );
  return [...groupBy(critical, ({ id }) => id)].flatMap(([id, own]): Doubt[] => {
    const decided = (side: (pair: Pair) => CallResult[]) => {
      const outcomes = own.flatMap(({ pair }) =>
        side(pair)
          .filter((call) => isPlanned(call) && ranItsCourse(call))
          .map((call) => meets(id)(call, pair)),
      );
      return { count: outcomes.filter((met) => met !== undefined).length, of: outcomes.length };
    };
    const [before, after] = [decided((pair) => pair.baseline), decided((pair) => pair.candidate)];
    if (after.count > 0 || after.of === 0 || before.count < LEAST_DECIDED) return [];
    if (evidenceOfFall([{ before, after }]).p > ALPHA) return [];
    const detail = `The critical ${id} was decided in ${count(before.count, "call")} of the baseline, and in none of the candidate's ${after.of}.`;
    return [{ of: "lost", detail }];
  });
}
