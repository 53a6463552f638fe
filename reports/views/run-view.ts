import type { Run, RunResult } from "../../rig/model/run.ts";
import { finishedCalls } from "./call-facts.ts";
import { type Conclusion, conclusionOf } from "./conclusion.ts";
import { type JudgedRow, judgedRows } from "./judged.ts";
import { type Ladder, ladderOf } from "./ladder.ts";
import { type ChannelLatency, latencyOf, latenessOf } from "./latency.ts";
import { type ChannelMeasures, measuresOf } from "./measures.ts";
import { type Gap, notCheckedOf } from "./not-checked.ts";
import { type Problem, problemsOf } from "./problems.ts";
import { type UsageRow, usageRows, WORLD_NOTES } from "./services.ts";
import { type SweepView, sweepView } from "./sweep.ts";
import { type Undecided, undecidedOf } from "./undecided.ts";

/** What every summary of a run shows. Plain JSON. */
export interface RunView extends Pick<Run, "id" | "startedAt" | "status" | "seed" | "rigVersion" | "agent" | "speech"> {
  pack: string;
  lengthMs?: number;
  conclusion: Conclusion;
  sweep?: SweepView;
  problems: Problem[];
  feedback: Problem[];
  undecided: Undecided[];
  judged: JudgedRow[];
  ladder: Ladder;
  latency: ChannelLatency[];
  measures: ChannelMeasures[];
  lateness?: string;
  notChecked: Gap[];
  /** What answered the agent's tools, in words. */
  world?: string;
  usage: UsageRow[];
}

export const STATUS_NOTES: Record<Run["status"], string | undefined> = {
  finished: undefined,
  interrupted: "The run was interrupted. The calls that had finished are kept.",
  running: "The run has not ended: it is still going, or its process was killed.",
};

export function runView(result: RunResult): RunView {
  const { run } = result;
  const { id, startedAt, endedAt, status, seed, rigVersion, agent, speech } = run;
  const calls = finishedCalls(result);
  return {
    ...{ id, startedAt, status, seed, rigVersion, speech },
    agent: { name: agent.name, version: agent.version, channels: agent.channels },
    pack: run.pack.name,
    lengthMs: endedAt ? Date.parse(endedAt) - Date.parse(startedAt) : undefined,
    conclusion: conclusionOf(result),
    sweep: sweepView(result),
    ...problemsOf(calls, run.pack),
    undecided: undecidedOf(calls),
    judged: judgedRows(calls),
    ladder: ladderOf(result),
    latency: latencyOf(run, calls),
    measures: measuresOf(run, calls),
    lateness: latenessOf(calls),
    notChecked: notCheckedOf(result, calls),
    world: WORLD_NOTES[run.world],
    usage: usageRows(run),
  };
}
