import type { Tally } from "../../rig/model/comparison.ts";
import { duration } from "../../rig/model/wording.ts";
import { percent } from "./figures.ts";
import type { LoadLevel } from "./load.ts";

export const LOAD_NOTE = "Each channel by itself, with a new call as each one ends.";

/** Of the calls that were decided. Under load, one that cannot connect counts as a failure. */
export function troubleAt({ passed, failed, unconnected }: LoadLevel): Tally {
  return { count: failed + unconnected, of: passed + failed + unconnected };
}

export const timeOrDash = (ms: number | null) => (ms === null ? "–" : duration(ms));

/** The top of the one scale on which the agent's times and the rig's are drawn. */
export function scaleMs(levels: LoadLevel[], figure: "p50" | "p95"): number {
  const spreads = levels.flatMap(({ replyMs, rigLateMs }) => [replyMs, rigLateMs]);
  return Math.max(1, ...spreads.map((spread) => spread[figure] ?? spread.p50 ?? 0));
}

/** A level's figures in words. */
export function loadRow(level: LoadLevel) {
  const { live, replyMs, rigLateMs, hostBusyShare, calls } = level;
  const { count, of } = troubleAt(level);
  return {
    live: String(live.peak),
    reply: timeOrDash(replyMs.p50),
    replyP95: timeOrDash(replyMs.p95),
    failed: `${count}/${of}`,
    undecided: String(calls.length - of),
    late: timeOrDash(rigLateMs.p50),
    lateMost: timeOrDash(rigLateMs.max),
    busy: hostBusyShare === null ? "–" : percent(hostBusyShare),
  };
}
