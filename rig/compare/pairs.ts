import { requirementsFor } from "../checks/assess.ts";
import type { ChannelSummary, Rung } from "../model/agent.ts";
import type { Cell } from "../model/call.ts";
import { groupBy } from "../model/collections.ts";
import type { Boundary, Comparison, KnownFailure } from "../model/comparison.ts";
import type { Requirement, Scenario } from "../model/pack.ts";
import type { CallResult, RunResult } from "../model/run.ts";
import { callVerdict } from "../model/run-verdict.ts";
import { crossingsOf } from "./boundaries.ts";
import { cellId, cellOf, describeCells, isKnown } from "./cells.ts";
import { scopeOf } from "./scope.ts";

/** One cell's calls in both runs. */
export interface Pair {
  /** By the candidate's names. */
  cell: Cell;
  baselineChannel: string;
  rung: Rung;
  scenario: Scenario;
  /** Those that decide a verdict, and that both runs applied unchanged. */
  requirements: Requirement[];
  baseline: CallResult[];
  candidate: CallResult[];
}

export interface Pairing extends Pick<Comparison, "scope" | "boundaries" | "notCompared" | "failedUncompared"> {
  pairs: Pair[];
  /** The baseline's name for each of the candidate's channels that it has. */
  channels: Map<string, string>;
}

/** Matches the calls that can be compared, and says why the rest cannot. */
export function pairUp(baseline: RunResult, candidate: RunResult, known: KnownFailure[]): Pairing {
  const [before, after] = [baseline.run, candidate.run];
  const scope = scopeOf(before.pack, after.pack);
  const channels = matchChannels(before.agent.channels, after.agent.channels);
  const crossings = crossingsOf(before, after).map((crossing) => ({ ...crossing, cells: 0 }));
  const unpaired = groupBy(baseline.calls, ({ key }) => cellId(key));
  const scenarios = new Map(after.pack.scenarios.map((scenario) => [scenario.id, scenario]));
  const edited = new Set(scope.scenarios.edited);
  const left: { why: string; cell: Cell }[] = [];
  const pairs: Pair[] = [];
  let failedUncompared = 0;
  for (const calls of groupBy(candidate.calls, ({ key }) => cellId(key)).values()) {
    const cell = cellOf(calls[0].key);
    const baselineChannel = channels.get(cell.channel) ?? "";
    const earlierId = cellId({ ...cell, channel: baselineChannel });
    const earlier = unpaired.get(earlierId);
    unpaired.delete(earlierId);
    const scenario = scenarios.get(cell.scenario);
    const rung = after.agent.channels.find(({ name }) => name === cell.channel)?.rung;
    const applied = new Set(requirementsFor(before.pack, cell.scenario).map(({ id }) => id));
    const requirements = requirementsFor(after.pack, cell.scenario).filter(
      ({ id, feedback }) =>
        !feedback && applied.has(id) && !scope.requirements.edited.includes(id) && !isKnown(known, cell, id),
    );
    const leave = (why: string) => {
      left.push({ why, cell });
      if (scenario?.exploratory || isKnown(known, cell)) return;
      failedUncompared += calls.filter((call) => callVerdict(call) === "failed").length;
    };
    if (scenario?.exploratory) leave("Exploratory, which never gates");
    else if (!earlier || !scenario || !rung) leave("Not in the baseline");
    else if (edited.has(cell.scenario)) leave("The scenario was edited");
    else if (scope.lines.edited.includes(cell.line)) leave(`The line ${cell.line} was edited`);
    else if (isKnown(known, cell)) leave("A known failure");
    else if (requirements.length === 0) leave("No unchanged requirement applies");
    else {
      const pair = { cell, baselineChannel, rung, scenario, requirements, baseline: earlier, candidate: calls };
      const crossed = crossings.filter(({ touches }) => touches(pair));
      for (const crossing of crossed) crossing.cells++;
      if (crossed.length === 0) pairs.push(pair);
    }
  }
  for (const [{ key }] of unpaired.values()) left.push({ why: "Only in the baseline", cell: key });
  const boundaries: Boundary[] = crossings.filter(({ cells }) => cells > 0).map(({ touches, ...rest }) => rest);
  const notCompared = [...groupBy(left, ({ why }) => why)].map(
    ([why, each]) => `${why}: ${describeCells(each.map(({ cell }) => cell))}.`,
  );
  return { pairs, channels, scope, boundaries, notCompared, ...(failedUncompared > 0 && { failedUncompared }) };
}

/** By name, or else as the only ones left on their rung: a new route need not have the old one's name. */
export function matchChannels(before: ChannelSummary[], after: ChannelSummary[]): Map<string, string> {
  const lacking = (from: ChannelSummary[], others: ChannelSummary[], rung: Rung) =>
    from.filter((each) => each.rung === rung && !others.some(({ name }) => name === each.name));
  return new Map(
    after.flatMap(({ name, rung }) => {
      if (before.some((each) => each.name === name && each.rung === rung)) return [[name, name]];
      const [[old, another], fresh] = [lacking(before, after, rung), lacking(after, before, rung)];
      return old && !another && fresh.length === 1 && fresh[0]?.name === name ? [[name, old.name] as const] : [];
    }),
  );
}
