// The calls of a run as the gate counts them.
import { requirementsFor } from "../checks/assess.ts";
import { isKnown, lowestOf } from "../compare/cells.ts";
import { passes } from "../compare/outcomes.ts";
import { RUNGS, type Rung } from "../model/agent.ts";
import type { KnownFailure } from "../model/comparison.ts";
import type { Ruling } from "../model/gate.ts";
import type { CallResult, Run, RunResult } from "../model/run.ts";
import { callVerdict, lastAttempt } from "../model/run-verdict.ts";

export interface Counted extends CallResult {
  /** With its known failures set aside. Undefined when it was inconclusive, in error or never made. */
  passed: boolean | undefined;
  /** The requirements that it failed without excuse. */
  unmet: string[];
}

export function unmetIn(call: CallResult): string[] {
  const checks = lastAttempt(call)?.assessment.checks ?? [];
  return checks.filter(({ outcome, feedback }) => outcome === "failed" && !feedback).map((each) => each.requirement);
}

/** Leaves out the calls in which everything is a known failure. */
export function countedIn({ run, calls }: RunResult, known: KnownFailure[]): Counted[] {
  return calls.flatMap((call): Counted[] => {
    const applied = requirementsFor(run.pack, call.key.scenario).filter(({ feedback }) => !feedback);
    const requirements = applied.filter(({ id }) => !isKnown(known, call.key, id));
    const isExcused = requirements.length < applied.length;
    if (isKnown(known, call.key) || (isExcused && requirements.length === 0)) return [];
    const verdict = callVerdict(call);
    const plain = verdict === "passed" || verdict === "failed" ? verdict === "passed" : undefined;
    const unmet = unmetIn(call).filter((id) => !isKnown(known, call.key, id));
    return [{ ...call, unmet, passed: isExcused ? passes(call, { requirements }) : plain }];
  });
}

/** The lowest rungs of these calls, and their ids with one from there first. */
export function placeOf({ agent }: Run, calls: CallResult[]): Pick<Ruling, "rungs" | "callIds"> {
  const rungOf = ({ key }: CallResult) => agent.channels.find(({ name }) => name === key.channel)?.rung as Rung;
  const ordered = calls.toSorted((a, b) => RUNGS.indexOf(rungOf(a)) - RUNGS.indexOf(rungOf(b)));
  return { rungs: lowestOf(calls.map(rungOf)), callIds: [...new Set(ordered.map(({ id }) => id))] };
}

export const NOWHERE: Pick<Ruling, "rungs" | "callIds"> = { rungs: [], callIds: [] };

export function held(rule: Ruling["rule"], name: string, title: string): Ruling {
  return { rule, outcome: "passed", name, title, detail: "", ...NOWHERE };
}
