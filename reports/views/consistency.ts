import { cellId, cellOf, isPlanned } from "../../rig/compare/cells.ts";
import { type PassK, passK } from "../../rig/measure/pass-k.ts";
import type { CallVerdict } from "../../rig/model/assessment.ts";
import type { Cell } from "../../rig/model/call.ts";
import { distinct, groupBy } from "../../rig/model/collections.ts";
import type { CallResult, RunResult } from "../../rig/model/run.ts";
import { type Apart, partOf } from "../../rig/model/run-verdict.ts";
import { callLabel } from "./call-facts.ts";
import { statusOf } from "./conclusion.ts";
import { rounded } from "./figures.ts";
import { channelsByRung } from "./ladder.ts";

const USUAL_KS = [1, 3, 5, 10];
/** In the order shown. */
const STATES = ["flaky", "failing", "undecided", "steady"] as const;

export interface ConsistencyCell extends Cell {
  label: string;
  apart: Apart | null;
  /** `undecided` has no failure, and a call that is not a pass either. */
  state: (typeof STATES)[number];
  passed: number;
  /** The calls that passed or failed. */
  decided: number;
  /** In order, each with the verdict of every attempt. The last attempt is the one that counts. */
  calls: { id: string; attempts: CallVerdict[] }[];
}

export interface Consistency {
  /** Channels meet the same callers, so they are not independent, and are never pooled. */
  rates: { channel: string; apart: Apart | null; passK: PassK[] }[];
  cells: ConsistencyCell[];
}

/** Undefined unless the run planned repeats. A sweep has its own plot of them. */
export function consistencyOf(result: RunResult): Consistency | undefined {
  if (result.run.sweep) return undefined;
  const parts = ([undefined, "holdout", "exploratory"] as const).map((apart) => {
    const byCell = groupBy(partOf(result, apart).calls.filter(isPlanned), ({ key }) => cellId(key));
    return { apart: apart ?? null, cells: [...byCell.values()].map((calls) => cellFrom(calls, apart ?? null)) };
  });
  const cells = parts.flatMap((part) => part.cells);
  const repeats = cells.reduce((most, { calls }) => Math.max(most, calls.length), 0);
  if (repeats < 2) return undefined;
  const ks = distinct([...USUAL_KS.filter((k) => k < repeats), repeats]);
  const rates = parts.flatMap(({ apart, cells }) =>
    channelsByRung(result.run).flatMap(({ name: channel }) => {
      const tallies = cells
        .filter((cell) => cell.channel === channel)
        .map(({ passed, decided }) => ({ count: passed, of: decided }));
      const rows = ks.flatMap((k) => passK(tallies, k) ?? []).map(roundedRow);
      return rows.length > 0 ? { channel, apart, passK: rows } : [];
    }),
  );
  return { rates, cells: cells.sort((a, b) => STATES.indexOf(a.state) - STATES.indexOf(b.state)) };
}

function cellFrom(calls: [CallResult, ...CallResult[]], apart: Apart | null): ConsistencyCell {
  const [passed = 0, failed = 0] = ["passed", "failed"].map(
    (is) => calls.filter((call) => statusOf(call) === is).length,
  );
  const unfailing = passed === calls.length ? "steady" : "undecided";
  return {
    ...cellOf(calls[0].key),
    label: `${callLabel({ ...calls[0].key, repeat: 1 })}${apart ? `, ${apart}` : ""}`,
    apart,
    state: failed === 0 ? unfailing : passed > 0 ? "flaky" : "failing",
    passed,
    decided: passed + failed,
    calls: calls.map(({ id, attempts }) => ({ id, attempts: attempts.map(({ assessment }) => assessment.verdict) })),
  };
}

function roundedRow({ estimate, low, high, ...rest }: PassK): PassK {
  return { ...rest, estimate: rounded(estimate, 4), low: rounded(low, 4), high: rounded(high, 4) };
}
