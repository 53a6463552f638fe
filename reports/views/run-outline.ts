// The little that lists and the overview need of each of hundreds of runs.
import { cellId, isPlanned } from "../../rig/compare/cells.ts";
import { distinct } from "../../rig/model/collections.ts";
import { deriveSeed } from "../../rig/model/random.ts";
import type { Run, RunResult } from "../../rig/model/run.ts";
import { gatingPart, lastAmendedAt, partOf } from "../../rig/model/run-verdict.ts";
import { count, shortList } from "../../rig/model/wording.ts";
import { finishedCalls } from "./call-facts.ts";
import { type Conclusion, statusOf } from "./conclusion.ts";
import { type ChannelLatency, latencyOf } from "./latency.ts";
import type { RunView } from "./run-view.ts";

export const RUN_KINDS = ["run", "quick", "full", "sweep", "live-baseline"] as const;
export type RunKind = (typeof RUN_KINDS)[number];

/** Over the planned calls of the ordinary scenarios, so that neither fresh repeats nor the holdout move it. */
export interface ChannelFigures extends ChannelLatency {
  passed: number;
  requested: number;
  /** The same in two runs that called the same scenarios, styles and lines on it. */
  mix: number;
}

export interface RunOutline extends Pick<RunView, "id" | "startedAt" | "pack">, Pick<Run, "endedAt"> {
  status: Run["status"] | "stopped";
  amendedAt?: string;
  agent: { name: string; version: string; local: boolean };
  kind: RunKind;
  conclusion: Conclusion;
  /** "9 of 30 scenarios on text and sip". */
  scope: string;
  /** It leaves out some ordinary scenario of its pack. */
  isNarrow: boolean;
  /** It leaves out neither an ordinary scenario nor a channel of its agent. */
  isWhole: boolean;
  /** From the lowest rung up. */
  channels: ChannelFigures[];
  /** By `cellId`: those with a gating call that passed or failed, and those with one that failed. */
  cells: { decided: string[]; failed: string[] };
}

export type RunMention = Omit<RunOutline, "cells" | "channels">;

export function mentionOf({ cells, channels, ...run }: RunOutline): RunMention {
  return run;
}

export function runOutline(result: RunResult, view: RunView): RunOutline {
  const { run } = result;
  const { id, startedAt, endedAt, status, agent, pack } = run;
  const ordinary = partOf(result, undefined);
  const planned = { run, calls: ordinary.calls.filter(isPlanned) };
  const selected = new Set([...result.calls.map(({ key }) => key), ...run.leftOut].map(({ scenario }) => scenario));
  const cellsWith = (...statuses: string[]) =>
    distinct(gatingPart(result).calls.flatMap((call) => (statuses.includes(statusOf(call)) ? cellId(call.key) : [])));
  const isNarrow = pack.scenarios.some((each) => !each.holdout && !each.exploratory && !selected.has(each.id));
  return {
    ...{ id, startedAt, endedAt, status, pack: pack.name, amendedAt: lastAmendedAt(run) },
    agent: { name: agent.name, version: agent.version, local: agent.channels.some(({ local }) => local) },
    kind: run.liveBaseline ? "live-baseline" : run.sweep ? "sweep" : (run.kind ?? "run"),
    conclusion: view.conclusion,
    scope: scopeOf(result),
    isNarrow,
    isWhole: !isNarrow && run.kind !== "quick" && run.unselectedChannels.length === 0,
    channels: latencyOf(run, finishedCalls(planned)).map((latency) => {
      const own = planned.calls.filter(({ key }) => key.channel === latency.channel);
      const passed = own.filter((call) => statusOf(call) === "passed").length;
      const mix = deriveSeed(0, ...distinct(own.map(({ key }) => cellId(key))).sort());
      return { ...latency, passed, requested: own.length, mix };
    }),
    cells: { decided: cellsWith("passed", "failed"), failed: cellsWith("failed") },
  };
}

function scopeOf({ run, calls }: RunResult): string {
  const all = (axis: "scenario" | "channel" | "style" | "line") => distinct(calls.map(({ key }) => key[axis]));
  const [styles, lines] = [all("style"), all("line")];
  return [
    `${all("scenario").length} of ${count(run.pack.scenarios.length, "scenario")} on ${shortList(all("channel")) || "no channel"}`,
    ...(styles.some((style) => style !== "calm") ? [`${shortList(styles)} callers`] : []),
    ...(lines.some((line) => line !== "clean") ? [`${shortList(lines, 3)} lines`] : []),
  ].join("; ");
}
