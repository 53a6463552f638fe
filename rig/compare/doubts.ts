import type { CallLog } from "../model/call.ts";
import { groupBy, sum } from "../model/collections.ts";
import type { Doubt } from "../model/comparison.ts";
import type { CallResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { count } from "../model/wording.ts";
import { describeCells, isPlanned } from "./cells.ts";
import type { Pair } from "./pairs.ts";
import { evidenceOfFall } from "./statistics/exact-test.ts";
import { allAfter, type Stratum } from "./subjects.ts";

/** With more of its calls undecided, those that were decided may not speak for a run. */
const MAX_UNDECIDED_SHARE = 0.2;
const ALPHA = 0.01;
export const BUSY_SHARE = 0.9;

export const wasMade = (call: CallResult) => (lastAttempt(call)?.log.ending.reason ?? "interrupted") !== "interrupted";
export const ranItsCourse = (call: CallResult) => lastAttempt(call)?.log.ending.reason === "completed";

/** The channels on which no call ran its course, on one side or both. There the other side has nothing to be compared with. */
export function deadChannels(pairs: Pair[]): (Doubt & { channel: string })[] {
  return [...groupBy(pairs, ({ cell }) => cell.channel)].flatMap(([channel, own]) => {
    const [before, after] = [own.flatMap((pair) => pair.baseline), own.flatMap((pair) => pair.candidate)];
    const [wasAlive, isAlive] = [before.some(ranItsCourse), after.some(ranItsCourse)];
    if (wasAlive && isAlive) return [];
    const side = wasAlive ? "in the candidate" : isAlive ? "in the baseline" : "on either side";
    const why = (isAlive ? before : after).map((call) => lastAttempt(call)?.assessment.reason).find(Boolean);
    return [
      { of: "dead-channel", channel, detail: `No call on ${channel} ran its course ${side}.${why ? ` ${why}` : ""}` },
    ];
  });
}

/** What the calls that reached no verdict could be hiding. */
export function undecidedDoubts(verdicts: Stratum[]): Doubt[] {
  const planned = verdicts.flatMap(({ pair }) => pair.candidate.filter(isPlanned));
  const unfinished = planned.filter((call) => !wasMade(call));
  if (unfinished.length > 0) {
    return [
      {
        of: "unfinished",
        detail: `${unfinished.length} of the candidate's ${count(planned.length, "call")} did not finish.`,
      },
    ];
  }
  const blind = verdicts.filter((each) => each.allBefore.of > 0 && allAfter(each).of === 0);
  if (blind.length > 0) {
    const cells = describeCells(blind.map(({ pair }) => pair.cell));
    const why = blind[0]?.pair.candidate.map((call) => lastAttempt(call)?.assessment.reason).find(Boolean);
    return [{ of: "undecided", detail: `The candidate has no decided call in ${cells}. ${why}` }];
  }
  const decided = verdicts.map(({ pair, before, after }) => ({
    before: { count: before.of, of: pair.baseline.filter(isPlanned).length },
    after: { count: after.of, of: pair.candidate.filter(isPlanned).length },
  }));
  const undecided = planned.length - sum(decided, ({ after }) => after.count);
  if (undecided <= planned.length * MAX_UNDECIDED_SHARE && evidenceOfFall(decided).p > ALPHA) return [];
  const detail = `${undecided} of the candidate's ${count(planned.length, "call")} were inconclusive or in error, and could hide a failure.`;
  return [{ of: "undecided", detail }];
}

/**
 * An agent that shares a saturated machine with the rig is slow through no change of its own, and one saturated machine
 * can be far fuller than another. Only runs that were held side by side met the same load.
 */
export function wasSlowedByHost(pairs: Pair[], side: "baseline" | "candidate"): boolean {
  const logsOf = (name: typeof side) =>
    pairs.flatMap((pair) => pair[name].flatMap((call) => lastAttempt(call)?.log ?? []));
  const [own, other] = [logsOf(side), logsOf(side === "baseline" ? "candidate" : "baseline")];
  const shares = own.flatMap(({ job, health }) => (job.channel.local ? (health.host?.busyShare ?? []) : []));
  const startsIn = (logs: CallLog[]) => logs.map(({ startedAt }) => startedAt).sort();
  const [ours, theirs] = [startsIn(own), startsIn(other)];
  const precedes = (a: string[], b: string[]) => (a[0] ?? "") < (b.at(-1) ?? "");
  const wereSideBySide = precedes(ours, theirs) && precedes(theirs, ours);
  return sum(shares, (share) => share) / shares.length > BUSY_SHARE && !wereSideBySide;
}
