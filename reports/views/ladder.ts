import { type ChannelSummary, RUNGS } from "../../rig/model/agent.ts";
import { groupBy } from "../../rig/model/collections.ts";
import type { CallResult, Run, RunResult } from "../../rig/model/run.ts";
import { STATUSES, type Status } from "./call-facts.ts";
import { statusOf } from "./conclusion.ts";

export interface LadderCell {
  /** The worst of its calls. */
  status: Status;
  passed: number;
  requested: number;
  /** A call with that status. */
  callId: string;
}

export interface LadderRow {
  scenario: string;
  /** One for each channel; null where no call was requested. */
  cells: (LadderCell | null)[];
}

export interface Ladder {
  /** From the lowest rung up. */
  channels: ChannelSummary[];
  /** Worst first. */
  rows: LadderRow[];
}

export function channelsByRung(run: Run): ChannelSummary[] {
  return run.agent.channels.toSorted((a, b) => RUNGS.indexOf(a.rung) - RUNGS.indexOf(b.rung));
}

export function ladderOf({ run, calls }: RunResult): Ladder {
  const channels = channelsByRung(run);
  const rows = [...groupBy(calls, ({ key }) => key.scenario)].map(([scenario, own]) => ({
    scenario,
    cells: channels.map(({ name }) => cellOf(own.filter(({ key }) => key.channel === name))),
  }));
  const rank = ({ cells }: LadderRow) => Math.min(...cells.map((cell) => STATUSES.indexOf(cell?.status ?? "passed")));
  return { channels, rows: rows.sort((a, b) => rank(a) - rank(b)) };
}

function cellOf(calls: CallResult[]): LadderCell | null {
  const byStatus = groupBy(calls, statusOf);
  const worst = STATUSES.map((status) => byStatus.get(status)?.[0]).find(Boolean);
  if (!worst) return null;
  return {
    status: statusOf(worst),
    passed: byStatus.get("passed")?.length ?? 0,
    requested: calls.length,
    callId: worst.id,
  };
}
