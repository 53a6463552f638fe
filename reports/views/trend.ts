import { distinct, groupBy } from "../../rig/model/collections.ts";
import { count, list } from "../../rig/model/wording.ts";
import type { ChannelFigures, RunOutline } from "./run-outline.ts";

const MAX_POINTS = 30;

export interface PlottedFigures extends ChannelFigures {
  /** The point before it had the same calls on this channel, so a line may join the two. */
  follows: boolean;
}

export interface TrendPoint extends Pick<RunOutline, "id" | "startedAt" | "scope"> {
  channels: PlottedFigures[];
  version: string;
  /** The point before it was of another version. */
  isNewVersion: boolean;
  /** Now or earlier. */
  wasAccepted: boolean;
}

export interface Trend {
  channels: string[];
  /** Oldest first. */
  points: TrendPoint[];
  /** Which runs of that time are not plotted. */
  note?: string;
}

/** `runs` is newest first. Only runs that asked the same question are set side by side. */
export function trendOf(runs: RunOutline[], accepted: string[]): Trend {
  const hasWhole = runs.some((run) => !whyLeftOut(run) && !run.isNarrow);
  const why = (run: RunOutline) => whyLeftOut(run) ?? (hasWhole && run.isNarrow ? "narrower run" : undefined);
  const fit = runs.filter((run) => !why(run));
  const shown = fit.slice(0, MAX_POINTS);
  const since = fit.length > MAX_POINTS ? (shown.at(-1)?.startedAt ?? "") : "";
  const reasons = runs.filter(({ startedAt }) => startedAt >= since).flatMap((run) => why(run) ?? []);
  const leftOut = [...groupBy(reasons, String)].map(([reason, each]) => count(each.length, reason));
  const points = shown.map(({ id, startedAt, scope, channels, agent: { version } }, index) => ({
    ...{ id, startedAt, scope, version, wasAccepted: accepted.includes(id) },
    channels: channels
      .filter(({ requested }) => requested > 0)
      .map((own) => ({ ...own, follows: shown[index + 1]?.channels.some(({ mix }) => mix === own.mix) ?? false })),
    isNewVersion: (fit[index + 1]?.agent.version ?? version) !== version,
  }));
  const notes = [
    leftOut.length > 0 && `Not plotted: ${list(leftOut)}.`,
    !hasWhole && points.length > 0 && "No run covered the whole pack.",
    points.slice(0, -1).some(({ channels }) => channels.some(({ follows }) => !follows)) &&
      "A line breaks where the scenarios, styles or lines changed.",
  ];
  return {
    channels: distinct(points.flatMap(({ channels }) => channels.map(({ channel }) => channel))),
    points: points.reverse(),
    note: notes.filter(Boolean).join(" ") || undefined,
  };
}

function whyLeftOut({ kind, status }: RunOutline): string | undefined {
  if (kind === "sweep") return "sweep";
  if (kind === "live-baseline") return "live baseline";
  if (status !== "finished") return "unfinished run";
  return kind === "quick" ? "quick check" : undefined;
}
