import { remembered } from "../../rig/model/collections.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
import { gatingPart, partOf } from "../../rig/model/run-verdict.ts";
import { absenceNotes } from "./absences.ts";
import { type ApartView, apartViews } from "./apart.ts";
import { finishedCalls } from "./call-facts.ts";
import { type ChoiceView, choiceView } from "./choice.ts";
import { type ComparisonView, comparisonView } from "./comparison.ts";
import { type Conclusion, conclusionOf } from "./conclusion.ts";
import { type Consistency, consistencyOf } from "./consistency.ts";
import { type JudgedRow, judgedRows } from "./judged.ts";
import { type Ladder, ladderOf } from "./ladder.ts";
import { type ChannelLatency, latencyOf, latenessOf, repliesOf } from "./latency.ts";
import { type LoadSeries, loadView } from "./load.ts";
import { type ChannelMeasures, measuresOf } from "./measures.ts";
import { type Gap, notCheckedOf } from "./not-checked.ts";
import { type Problem, problemsOf } from "./problems.ts";
import { type ReplyTimes, replyTimesOf } from "./reply-times.ts";
import { type UsageRow, usageRows, WORLD_NOTES } from "./services.ts";
import { type SweepView, sweepView } from "./sweep.ts";
import { type Undecided, undecidedOf } from "./undecided.ts";

/** What every summary of a run shows. Plain JSON. */
export interface RunView extends Pick<Run, "id" | "startedAt" | "status" | "seed" | "rigVersion" | "agent" | "speech"> {
  pack: string;
  lengthMs?: number;
  /** Of resuming, interrupted attempts and pruned audio. */
  absences: string[];
  conclusion: Conclusion;
  comparison?: ComparisonView;
  sweep?: SweepView;
  load?: LoadSeries[];
  choice?: ChoiceView;
  consistency?: Consistency;
  apart: ApartView[];
  /** Those of the holdout are among them, under titles of their own. */
  problems: Problem[];
  feedback: Problem[];
  undecided: Undecided[];
  judged: JudgedRow[];
  ladder: Ladder;
  latency: ChannelLatency[];
  replyTimes?: ReplyTimes;
  measures: ChannelMeasures[];
  lateness?: string;
  notChecked: Gap[];
  /** What answered the agent's tools, in words. */
  world?: string;
  usage: UsageRow[];
}

/** Each report of a run starts from it, so it is worked out once. */
export const runView = remembered(viewOf);

function viewOf(result: RunResult): RunView {
  const { run } = result;
  const { id, startedAt, endedAt, status, seed, rigVersion, agent, speech } = run;
  const calls = finishedCalls(gatingPart(result));
  const ordinary = partOf(result, undefined);
  const apart = apartViews(result);
  const found = [problemsOf(finishedCalls(ordinary), run.pack), ...apart.filter(({ kind }) => kind === "holdout")];
  return {
    ...{ id, startedAt, status, seed, rigVersion, speech },
    agent: { name: agent.name, version: agent.version, channels: agent.channels },
    pack: run.pack.name,
    lengthMs: endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : undefined,
    absences: absenceNotes(result),
    conclusion: conclusionOf(result),
    comparison: result.comparison && comparisonView(result.comparison),
    sweep: sweepView(result),
    load: loadView(result),
    choice: choiceView(run),
    consistency: consistencyOf(result),
    apart,
    problems: found.flatMap(({ problems }) => problems).sort((a, b) => Number(b.critical) - Number(a.critical)),
    feedback: found.flatMap(({ feedback }) => feedback),
    undecided: undecidedOf(calls),
    judged: judgedRows(calls),
    ladder: ladderOf(ordinary),
    latency: latencyOf(run, calls),
    replyTimes: replyTimesOf(repliesOf(run, calls)),
    measures: measuresOf(run, calls),
    lateness: latenessOf(calls),
    notChecked: notCheckedOf(result, calls),
    world: WORLD_NOTES[run.world],
    usage: usageRows(run),
  };
}
