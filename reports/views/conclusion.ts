import type { CallVerdict } from "../../rig/model/assessment.ts";
import { sum } from "../../rig/model/collections.ts";
import { MIN_REPLAYED_TURNS } from "../../rig/model/replay.ts";
import type { CallResult, RunResult } from "../../rig/model/run.ts";
import {
  callVerdict,
  gatingPart,
  lastAttempt,
  replayedTurns,
  replayVerdict,
  runVerdict,
  verdictOfRun,
} from "../../rig/model/run-verdict.ts";
import { count } from "../../rig/model/wording.ts";
import type { RunListing } from "../../rig/ports/store.ts";
import { finishedCalls, hasCriticalFailure, type Status } from "./call-facts.ts";
import { choiceView } from "./choice.ts";

/** Each requested call is counted once, under one of the five that follow `requested`. */
export interface Counts {
  requested: number;
  passed: number;
  failed: number;
  inconclusive: number;
  error: number;
  neverRun: number;
  /** The failed calls in which a critical requirement failed. */
  critical: number;
}

export interface Conclusion {
  verdict: CallVerdict;
  counts: Counts;
  /** "4 of 5 calls passed". */
  headline: string;
  /** "1 failed (1 critical)", "2 inconclusive". */
  others: string[];
}

export function statusOf(call: CallResult): Status {
  return lastAttempt(call) ? callVerdict(call) : "never-run";
}

/** Of the calls that gate, saying what kind of check they were. */
export function conclusionOf(result: RunResult): Conclusion {
  const gating = gatingPart(result);
  const own = conclusionOfCalls(gating);
  const exploratory = result.calls.length - gating.calls.length;
  const extent = choiceView(result.run)?.extent;
  const kind = extent ? ` in a quick check of ${extent}` : result.run.kind === "full" ? " in a full check" : "";
  return {
    ...own,
    verdict: verdictOfRun(result),
    headline: exploratory > 0 && gating.calls.length === 0 ? "No call that gates was made" : own.headline + kind,
    others: [
      ...own.others,
      ...(exploratory > 0 ? [`${exploratory} exploratory, not counted`] : []),
      ...(result.run.replay && replayedTurns(result) < MIN_REPLAYED_TURNS ? ["too few turns for a tick"] : []),
    ],
  };
}

/** What `verdictOfRun` would give, without reading the run. */
export function verdictOfListing({ requested, exploratory, verdicts, replayedTurns: turns }: RunListing): CallVerdict {
  if (exploratory && requested === 0) return "inconclusive";
  const present = (Object.keys(verdicts) as CallVerdict[]).filter((verdict) => verdicts[verdict] > 0);
  const ofCalls = runVerdict(
    sum(present, (verdict) => verdicts[verdict]) < requested ? [...present, "error"] : present,
  );
  return turns === undefined ? ofCalls : replayVerdict(ofCalls, turns);
}

export function conclusionOfCalls(result: RunResult): Conclusion {
  const having = (status: Status) => result.calls.filter((call) => statusOf(call) === status).length;
  const counts = {
    requested: result.calls.length,
    passed: having("passed"),
    failed: having("failed"),
    inconclusive: having("inconclusive"),
    error: having("error"),
    neverRun: having("never-run"),
    critical: finishedCalls(result).filter(hasCriticalFailure).length,
  };
  const fresh = result.calls.filter(({ purpose }) => purpose === "confirm").length;
  return {
    verdict: runVerdict(result.calls.map(callVerdict)),
    counts,
    headline:
      counts.requested === 0
        ? "No call was requested"
        : `${counts.passed} of ${count(counts.requested, "call")} passed${fresh > 0 ? `, counting ${count(fresh, "fresh repeat")} of suspects` : ""}`,
    others: describeOthers(counts),
  };
}

export function describeOthers({
  failed,
  critical,
  inconclusive,
  error,
  neverRun,
}: Omit<Counts, "requested" | "passed">): string[] {
  return [
    failed > 0 && `${failed} failed${critical > 0 ? ` (${critical} critical)` : ""}`,
    inconclusive > 0 && `${inconclusive} inconclusive`,
    error > 0 && count(error, "error"),
    neverRun > 0 && `${neverRun} never run`,
  ].filter((part) => part !== false);
}
