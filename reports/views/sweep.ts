import { distinct, groupBy } from "../../rig/model/collections.ts";
import { CLEAN_LINE } from "../../rig/model/line.ts";
import type { Style } from "../../rig/model/pack.ts";
import type { CallResult, RunResult } from "../../rig/model/run.ts";
import { lastAttempt } from "../../rig/model/run-verdict.ts";
import { SWEEP_UNITS, type SweepKind } from "../../rig/model/sweep.ts";
import { callLabel } from "./call-facts.ts";
import { type Edge, edgeOf, type PointTally } from "./sweep-edge.ts";

export interface SweepSeries {
  scenario: string;
  channel: string;
  style: Style;
  /** "order-shipped on sip". */
  label: string;
  edge: Edge;
  points: SweepPointView[];
}

export interface SweepPointView extends PointTally {
  /** The undecided calls whose barge-in did not land. */
  missed: number;
  /** The requirements that failed here. A bad ending is given as `ending`. */
  failing: string[];
  /** Call ids, failures first. */
  calls: string[];
}

export interface SweepView {
  kind: SweepKind;
  unit: string;
  /** Those with a failure first. */
  series: SweepSeries[];
}

export const SWEEP_TITLES: Record<SweepKind, string> = {
  snr: "signal-to-noise ratio",
  loss: "packet loss",
  "barge-in": "barge-in after the tool request",
  concurrency: "calls at once",
};

const OUTCOMES = ["failed", "missed", "undecided", "passed"] as const;

/** A load test has a view of its own. */
export function sweepView({ run: { sweep }, calls }: RunResult): SweepView | undefined {
  if (!sweep || sweep.kind === "concurrency") return undefined;
  const { kind } = sweep;
  const groups = groupBy(calls, ({ key }) => JSON.stringify([key.scenario, key.channel, key.style]));
  const series = [...groups.values()].map((own): SweepSeries => {
    const { scenario, channel, style } = own[0].key;
    const points = sweep.points.map(({ value, line }) => {
      const here = own.filter(({ key }) => key.line === line);
      return pointView(value, here, kind);
    });
    const label = callLabel({ scenario, channel, style, line: CLEAN_LINE, repeat: 1 });
    return { scenario, channel, style, label, edge: edgeOf(kind, points), points };
  });
  const rank = ({ points }: SweepSeries) =>
    points.some(({ failed }) => failed) ? 0 : points.some(({ undecided }) => undecided) ? 1 : 2;
  return { kind, unit: SWEEP_UNITS[kind], series: series.sort((a, b) => rank(a) - rank(b)) };
}

export function pointView(value: number, calls: CallResult[], kind: SweepKind): SweepPointView {
  const byOutcome = groupBy(calls, (call) => outcomeOf(call, kind));
  const having = (outcome: (typeof OUTCOMES)[number]) => byOutcome.get(outcome) ?? [];
  const failing = having("failed").flatMap((call) => {
    const { checks = [], ending } = lastAttempt(call)?.assessment ?? {};
    const failed = checks.filter(({ outcome, feedback }) => outcome === "failed" && !feedback);
    return [...(ending?.outcome === "failed" ? ["ending"] : []), ...failed.map(({ requirement }) => requirement)];
  });
  return {
    value,
    passed: having("passed").length,
    failed: having("failed").length,
    undecided: having("undecided").length + having("missed").length,
    missed: having("missed").length,
    failing: distinct(failing),
    calls: OUTCOMES.flatMap(having).map(({ id }) => id),
  };
}

/** A call whose barge-in missed says nothing about that moment, whatever its verdict. */
function outcomeOf(call: CallResult, kind: SweepKind): (typeof OUTCOMES)[number] {
  const attempt = lastAttempt(call);
  if (!attempt || attempt.assessment.verdict === "error") return "undecided";
  const { hearing, assessment } = attempt;
  if (kind === "barge-in") {
    const spoken = hearing.turns.flatMap((turn) => (turn.speaker === "caller" && turn.interrupt) || []);
    const cued = [...spoken, ...(hearing.injections ?? [])].filter(({ from }) => from === "tool");
    if (cued.length === 0 || cued.some(({ landed }) => !landed)) return "missed";
  }
  return assessment.verdict === "passed" || assessment.verdict === "failed" ? assessment.verdict : "undecided";
}

/** "1 passed, 2 failed (verified, checks-code)". */
export function describePoint({ passed, failed, undecided, missed, failing }: SweepPointView): string {
  const parts = [
    passed > 0 && `${passed} passed`,
    failed > 0 && `${failed} failed (${failing.join(", ")})`,
    undecided > missed && `${undecided - missed} undecided`,
    missed > 0 && `${missed} where the barge-in did not land`,
  ];
  return parts.filter(Boolean).join(", ");
}
