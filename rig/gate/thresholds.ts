// A figure on the wrong side of its limit is never green. It is a finding only when chance cannot explain it.
import jStat from "jstat";
import { isPlanned } from "../compare/cells.ts";
import { problemOf } from "../compare/critical.ts";
import { BUSY_SHARE } from "../compare/doubts.ts";
import { groupBy } from "../model/collections.ts";
import type { LatencyLimit, Ruling } from "../model/gate.ts";
import type { Attempt, RunResult } from "../model/run.ts";
import { lastAttempt } from "../model/run-verdict.ts";
import { quantile } from "../model/statistics.ts";
import { count, duration, percent } from "../model/wording.ts";
import { type Counted, held, NOWHERE, placeOf } from "./calls.ts";

/** How often one look at an agent that is exactly on a limit blames it. */
const ALPHA = 0.01;
const LEAST_REPLIES = 5;
const MOST_TIMES = 50;
/** Shares such as 0.7 are not exact. */
const ROUNDING = 1e-9;

export interface Measured extends Ruling {
  /** How many times as many calls would settle it, if the figures hold. */
  timesToSettle?: number;
}

function isBeyondChance(bad: number, of: number, allowedShare: number): boolean {
  if (bad <= of * allowedShare + ROUNDING) return false;
  return allowedShare === 0 || jStat.ibeta(allowedShare, bad, of - bad + 1) <= ALPHA;
}

function timesToSettle(bad: number, of: number, allowedShare: number): number | undefined {
  for (let times = 2; times <= MOST_TIMES; times++) {
    if (isBeyondChance(bad * times, of * times, allowedShare)) return times;
  }
  return undefined;
}

const adviceFor = (times: number | undefined) =>
  times ? ` About ${times} times as many calls would settle it: raise the budget, or repeat.` : "";

/** The problem in most of these calls, which are put first. */
export function worstOf(result: RunResult, failed: Counted[]) {
  const problemIn = (call: Counted) => {
    const { ending, reason = "" } = lastAttempt(call)?.assessment ?? {};
    return call.unmet[0] && ending?.outcome !== "failed" ? problemOf(result, call.unmet[0]) : reason;
  };
  const [worst] = [...groupBy(failed, problemIn)].sort(([, a], [, b]) => b.length - a.length);
  if (!worst) return { words: "", place: NOWHERE };
  const [problem, calls] = worst;
  const { rungs, callIds } = placeOf(result.run, calls);
  return {
    words: ` The commonest problem, in ${count(calls.length, "call")}: ${problem.replace(/\.?$/, ".")}`,
    place: { rungs, callIds: [...new Set([...callIds, ...failed.map(({ id }) => id)])] },
  };
}

export function passRateRuling(result: RunResult, counted: Counted[], least: number): Measured {
  const calls = counted.filter(isPlanned);
  const [passed, failed] = [calls.filter((call) => call.passed), calls.filter((call) => call.passed === false)];
  const name = least === 1 ? "Every call passes" : `At least ${percent(least)} of calls pass`;
  const figure = `${passed.length} of ${count(calls.length, "call")} passed (${percent(passed.length / calls.length)})`;
  if (passed.length >= calls.length * least - ROUNDING) return held("pass-rate", name, figure);
  const title = `${figure}, and the gate asks for ${percent(least)}`;
  const { words, place } = worstOf(result, failed);
  const common = { rule: "pass-rate" as const, name, title, ...place };
  if (isBeyondChance(failed.length, calls.length, 1 - least)) {
    return { ...common, outcome: "failed", detail: words.trim() };
  }
  const times = timesToSettle(failed.length, calls.length, 1 - least);
  const why =
    failed.length > calls.length * (1 - least) + ROUNDING
      ? "Over so few calls, that may be chance."
      : "The calls that were not decided make the difference.";
  return { ...common, outcome: "inconclusive", detail: `${why}${adviceFor(times)}${words}`, timesToSettle: times };
}

/** An agent that shares a saturated machine with the rig can be slow by any amount, through no fault of its own. */
function excusableMs({ log: { job, health } }: Attempt): number {
  return job.channel.local && (health.host?.busyShare ?? 0) > BUSY_SHARE ? Number.POSITIVE_INFINITY : health.maxLateMs;
}

export function latencyRuling({ run, calls }: RunResult, { channel, percentile, limitMs }: LatencyLimit): Measured {
  const replies = calls
    .filter((call) => isPlanned(call) && (channel ?? call.key.channel) === call.key.channel)
    .flatMap((call) => {
      const attempt = lastAttempt(call);
      return (attempt?.hearing.turns ?? []).flatMap((turn) =>
        turn.speaker === "agent" && turn.replyMs !== undefined
          ? [{ call, ms: turn.replyMs, lateMs: attempt ? excusableMs(attempt) : 0 }]
          : [],
      );
    });
  const what = `p${percentile} reply time${channel ? ` on ${channel}` : ""}`;
  const common = { rule: "latency" as const, name: `The ${what} is at most ${duration(limitMs)}` };
  // With fewer, the percentile is only the maximum under another name.
  const least = Math.max(LEAST_REPLIES, Math.ceil(100 / (100 - percentile)));
  const over = count(replies.length, "reply", "replies");
  if (replies.length < least) {
    const times = replies.length > 0 ? Math.ceil(least / replies.length) : undefined;
    const detail = `It needs ${least}.${adviceFor(times)}`;
    const title = `The ${what} cannot be told from ${over}`;
    return { ...common, outcome: "inconclusive", title, detail, ...NOWHERE, timesToSettle: times };
  }
  const times = replies.map(({ ms }) => ms);
  const foundMs = quantile(times, percentile / 100) ?? 0;
  if (foundMs <= limitMs) return held("latency", common.name, `${duration(foundMs)}, over ${over}`);
  const slow = replies.filter(({ ms }) => ms > limitMs).sort((a, b) => b.ms - a.ms);
  const surely = slow.filter(({ ms, lateMs }) => ms - lateMs > limitMs).length;
  const allowed = (100 - percentile) / 100;
  const found = {
    ...common,
    title: `The ${what} is ${duration(foundMs)}, and the gate allows ${duration(limitMs)}`,
    ...placeOf(
      run,
      slow.map(({ call }) => call),
    ),
  };
  const figure = `${slow.length} of ${over} took longer.`;
  if (isBeyondChance(surely, replies.length, allowed)) return { ...found, outcome: "failed", detail: figure };
  const more = timesToSettle(surely, replies.length, allowed);
  const why = surely < slow.length ? "chance, or this machine being busy" : "chance";
  const detail = `${figure} That may be ${why}.${adviceFor(more)}`;
  return { ...found, outcome: "inconclusive", detail, timesToSettle: more };
}

export function inconclusiveRuling({ run }: RunResult, counted: Counted[], most: number): Ruling {
  const calls = counted.filter(isPlanned);
  const open = calls.filter(({ passed }) => passed === undefined);
  const name = `At most ${percent(most)} of calls are inconclusive or in error`;
  const figure = `${open.length} of ${count(calls.length, "call")}`;
  if (open.length <= calls.length * most + ROUNDING) return held("inconclusive", name, figure);
  const made = open.filter(lastAttempt);
  const place = placeOf(run, made);
  const example = made.find(({ id }) => id === place.callIds[0]);
  return {
    rule: "inconclusive",
    outcome: "inconclusive",
    name,
    title: `${figure} reached no verdict, and the gate allows ${percent(most)}`,
    detail: (example && lastAttempt(example)?.assessment.reason) ?? "",
    ...place,
  };
}
